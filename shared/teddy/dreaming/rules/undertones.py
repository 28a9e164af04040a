"""Reasons to keep silent that no statement holds, from the vectors of the talk around an event."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from teddy.contracts.dreaming import Doubt
from teddy.dreaming.rules.doubts import MOURNING
from teddy.dreaming.rules.memos import Event
from teddy.language.tone import Toned
from teddy.models import vectors

SAME_BREATH = timedelta(minutes=15)
SOMBRE_THEN, SOMBRE_ELSEWHERE, CHANGE_OF_PLAN = 0.2, 0.5, 0.08
RELATED, CLOSE = 0.18, 0.24
"""Cosines. A busy owner has many exchanges, so one from another time counts only if it is near."""


def doubt(
    event: Event, vector: bytes | None, talk: Sequence[Toned], begins: datetime
) -> Doubt | None:
    """`vector` is the entry's, and `begins` the start of its first day."""
    own = [each for each in talk if each.source_id in event.source_ids]
    all_vectors = [each.vector for each in talk]
    nearness = np.max(
        [
            vectors.similarities(one, all_vectors)
            for one in (vector, *(each.vector for each in own))
        ],
        axis=0,
    )
    for each, near in zip(talk, nearness, strict=True):
        if any(_in_one_breath(each, other) for other in own):
            if each.tone.sombre > SOMBRE_THEN:
                return Doubt.GRAVE
        elif each.at < begins - MOURNING:
            continue
        elif near > RELATED and each.tone.sombre > SOMBRE_ELSEWHERE:
            return Doubt.BAD_NEWS
        elif near > CLOSE and each.at > event.entry.last_at:
            if each.tone.change_of_plan > CHANGE_OF_PLAN:
                return Doubt.CHANGED
            if each.at >= begins and not event.entry.yearly:
                return Doubt.TOLD
    return None


def calm(talk: Sequence[Toned]) -> set[str]:
    """The ids of the exchanges that sound like no bad news."""
    return {each.source_id for each in talk if each.tone.sombre < SOMBRE_THEN}


def _in_one_breath(one: Toned, other: Toned) -> bool:
    return one.session_id == other.session_id and abs(one.at - other.at) < SAME_BREATH
