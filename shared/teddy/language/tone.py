"""What a whole exchange sounds like, judged from its stored vector by two linear models.

The reader marks plain statements. Grief or a cancellation is often only implied, or shows in the
agent's answer.
"""

from datetime import datetime
from functools import cache
from typing import NamedTuple

import numpy as np

from teddy.language.reader import WEIGHTS
from teddy.models import vectors
from teddy.models.vectors import Floats


class Tone(NamedTuple):
    """Two chances."""

    sombre: float
    change_of_plan: float


class Toned(NamedTuple):
    """An exchange without its text."""

    source_id: str
    session_id: int | None
    at: datetime
    vector: bytes
    tone: Tone


def of(vector: bytes) -> Tone:
    scores = _weights(vector[0]) @ np.append(vectors.unpack(vector), 1)
    return Tone(*(1 / (1 + np.exp(-scores))).tolist())


@cache
def _weights(tag: int) -> Floats:
    """A row for each chance, with its bias last. `tag` is the encoder's."""
    rows: Floats = np.load(WEIGHTS / f"tone-{tag}.npy")
    return rows
