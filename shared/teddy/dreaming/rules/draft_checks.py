"""Whether a writer's answer keeps Dreaming's contract, and if not, which rule it breaks."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal, Self
from zoneinfo import ZoneInfo

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import MESSAGE_LENGTH, Brief, Draft, Phase
from teddy.contracts.runs import Fault
from teddy.contracts.values import FOREVER, LONG_AGO, Contract
from teddy.dreaming.rules.instructions import EXAMPLE_SUBJECTS, INSTRUCTIONS
from teddy.language import copied_text, dates, machine_text, spoken_times
from teddy.language.text import fold
from teddy.models.answers import parse

_CUT_OFF = re.compile(r"[,;:(\[—–，、；：-](?<!:\()(?<!:-\()(?<!:'\()(?<!\(:)(?<!\(;)(?<!-_-)$")


@dataclass(frozen=True, slots=True)
class Shown:
    """What an answer is judged against. The ids may be cited; the texts may not be parroted."""

    run_id: str
    source_ids: Collection[str]
    entry_ids: Collection[int] = ()
    occasion_ids: Collection[str] = ()
    exchanges: Sequence[Source] = field(default=(), repr=False)
    lore: Sequence[str] = field(default=(), repr=False)
    voice: str = field(default="", repr=False)
    zone: tzinfo = UTC
    over: Collection[str] = ()
    """The ids of the occasions whose events are over."""

    @classmethod
    def of(cls, brief: Brief, voice: str = "") -> Self:
        exchanges = brief.exchanges
        return cls(
            brief.run_id,
            {source.id for source in exchanges},
            brief.entry_ids,
            {occasion.id for occasion in brief.occasions},
            exchanges,
            (*brief.lore, *(occasion.text for occasion in brief.occasions)),
            voice,
            ZoneInfo(brief.timezone),
            {e.id for e in brief.occasions if e.kind == "event" and e.phase is Phase.AFTER},
        )


@dataclass(frozen=True, slots=True)
class Refusal:
    fault: Fault
    draft: Draft | None = field(default=None, repr=False)
    """For the journal. None if the answer was no draft at all."""


class _Answer(Contract):
    """A draft as a model may write it: with a time in words, and null for what it does not use."""

    run_id: str
    decision: Literal["send", "silent"]
    message: str
    source_ids: tuple[str, ...]
    revisit_at: str | None = None
    occasion_id: str | None = None
    entry_ids: tuple[int, ...] | None = None
    drop: tuple[str, ...] | None = None
    quiet_until: str | None = None
    reason: str | None = None


def judge_answer(answer: str, shown: Shown, now: datetime) -> Draft | Refusal:
    """The draft with its message trimmed. A time that cannot be read is left out of it."""
    written = parse(_Answer, answer)
    if written is None:
        return Refusal(Fault.DRAFT_UNREADABLE)
    draft = _draft(written, shown, now)
    fault = _broken_rule(draft, shown) or _misdated(draft, shown, now)
    return Refusal(fault, draft) if fault else draft


def _draft(written: _Answer, shown: Shown, now: datetime) -> Draft:
    # "Two weeks" of quiet count from when the owner asked for them.
    cited = (each.completed_at for each in shown.exchanges if each.id in written.source_ids)
    asked_at = max(cited, default=now).astimezone(shown.zone)
    revisit, quiet = written.revisit_at, written.quiet_until
    revisit_at = spoken_times.start_of(revisit, now.astimezone(shown.zone)) if revisit else None
    quiet_until = spoken_times.end_of(quiet, asked_at) if quiet else None
    return Draft(
        run_id=written.run_id,
        decision=written.decision,
        message=written.message.strip(),
        source_ids=written.source_ids,
        revisit_at=revisit_at and _storable(revisit_at),
        occasion_id=written.occasion_id or None,
        entry_ids=written.entry_ids or (),
        drop=written.drop or (),
        quiet_until=quiet_until and _storable(quiet_until),
        reason=(written.reason or "").strip(),
    )


def _storable(moment: datetime) -> datetime:
    return min(max(moment, LONG_AGO), FOREVER)


def _broken_rule(draft: Draft, shown: Shown) -> Fault | None:
    if not (
        draft.run_id == shown.run_id
        and set(draft.source_ids) <= set(shown.source_ids)
        and set(draft.entry_ids) <= set(shown.entry_ids)
        and draft.occasion_id in (None, *shown.occasion_ids)
    ):
        return Fault.DRAFT_MISCITED
    if draft.decision == "silent":
        return Fault.DRAFT_CONTRADICTORY if draft.message else None
    if fault := _unfit(draft.message) or _parroted(draft.message, shown):
        return fault
    grounded = draft.source_ids or draft.entry_ids or draft.occasion_id
    return None if grounded else Fault.DRAFT_UNGROUNDED


def _misdated(draft: Draft, shown: Shown, now: datetime) -> Fault | None:
    """A message that asks nothing about an event that is over, and speaks of tomorrow."""
    if draft.occasion_id not in shown.over or "?" in fold(draft.message):
        return None
    local = now.astimezone(shown.zone)
    tomorrow = local.date() + timedelta(days=1)
    return Fault.DRAFT_MISDATED if dates.last_day(draft.message, local) == tomorrow else None


def _unfit(message: str) -> Fault | None:
    if len(message) > MESSAGE_LENGTH:
        return Fault.DRAFT_TOO_LONG
    if not any(unicodedata.category(char)[0] in "LNS" for char in message):
        return Fault.DRAFT_EMPTY
    if kind := machine_text.kind_in(message):
        return kind
    # A server that enforces the length cuts the message there and still reports a clean stop.
    stopped_by_limit = len(message) == MESSAGE_LENGTH and message[-1].isalnum()
    return Fault.DRAFT_CUT_OFF if stopped_by_limit or _CUT_OFF.search(message) else None


def _parroted(message: str, shown: Shown) -> Fault | None:
    sides = [side for each in shown.exchanges for side in (each.user, each.assistant)]
    texts = [*sides, *shown.lore]
    if (
        copied_text.repeats_instructions(message, INSTRUCTIONS)
        or copied_text.repeats(message, [INSTRUCTIONS, shown.voice])
        or copied_text.borrows(message, EXAMPLE_SUBJECTS, texts)
    ):
        return Fault.DRAFT_PARROTS_INSTRUCTIONS
    return Fault.DRAFT_PARROTS_BRIEF if copied_text.repeats(message, texts) else None
