"""Whether a writer's answer keeps Dreaming's contract."""

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime, timedelta

from teddy.contracts.dreaming import MESSAGE_LENGTH, Draft
from teddy.models.answers import parse

REVISIT_WITHIN = timedelta(days=30)

_NOT_FOR_THE_OWNER = re.compile(
    r"""
      (?i: \[\s*(?:silent|silence|no[ _-]?reply)\s*\] | \bno_reply\b | \bheartbeat_ok\b )
    | \bSILENT\b | (?i: ^\W*(?:silent|silence|no[ -]reply|none|null)\W*$ )
    | (?i: </?(?:think|thinking|thought|reasoning)\b ) | <\|\w+\|>
    | \bMEDIA\s*: | (?i: \bmedia:\s*[`"']?(?:[/~]|[a-z]:[/\\]) ) | \[\[\w+\]\]
    | [\x00-\x08\x0b-\x1f\x7f]
    """,
    re.VERBOSE,
)
"""Silence tokens, think tags, attachment directives and control characters."""
_CUT_OFF = re.compile(r"[,;:(\[—–，、；：-](?<!:\()(?<!:-\()$")


def read_draft(
    answer: str, run_id: str, source_ids: Collection[str], now: datetime
) -> Draft | None:
    """The draft with its message trimmed, or None if it breaks the contract."""
    draft = parse(Draft, answer)
    if draft is None or draft.run_id != run_id or not set(draft.source_ids) <= set(source_ids):
        return None
    if draft.revisit_at and not (
        draft.source_ids and now < draft.revisit_at <= now + REVISIT_WITHIN
    ):
        return None
    message = draft.message.strip()
    valid = draft.source_ids and _fit_to_send(message) if draft.decision == "send" else not message
    return draft.model_copy(update={"message": message}) if valid else None


def _fit_to_send(message: str) -> bool:
    # A server that enforces the length cuts the message there and still reports a clean stop.
    stopped_by_limit = len(message) == MESSAGE_LENGTH and message[-1].isalnum()
    return (
        len(message) <= MESSAGE_LENGTH
        and any(unicodedata.category(char)[0] in "LNS" for char in message)
        and not stopped_by_limit
        and not _CUT_OFF.search(message)
        and not _NOT_FOR_THE_OWNER.search(message)
    )
