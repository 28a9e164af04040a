"""Reads the owner's requests to be left alone, or not to hear of a subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from teddy.contracts.dreaming import LONGEST_QUIET
from teddy.dreaming.embedded_writer import lexicon
from teddy.dreaming.embedded_writer.events import Event
from teddy.dreaming.embedded_writer.lexicon import Lexicon
from teddy.dreaming.embedded_writer.remarks import Remark, clauses, subjects
from teddy.language import dates, identify
from teddy.language.text import fold, sentences

_REACH = 40  # Characters between "don't" and "mention".


@dataclass(frozen=True)
class Quiet:
    remark: Remark
    until: datetime


def quiet(remarks: Sequence[Remark], now: datetime, lifted_at: datetime | None) -> Quiet | None:
    """The owner's latest request to be left alone, if it still holds."""
    for remark in reversed(remarks):
        if lifted_at and remark.at <= lifted_at:
            return None
        spoken = identify.guess(remark.source.user)
        cues = lexicon.of(spoken if spoken in lexicon.LANGUAGES else "en").cues
        if cues.alone.search(remark.text) and cues.alone.search(fold(remark.own)):
            until = _until(remark)
            return Quiet(remark, until) if now < until else None
    return None


def hushes(remark: Remark, event: Event, *, just_told: bool) -> bool:
    """Whether the owner asks not to hear of it. A request that names nothing may mean it."""
    known = remark.lexicon_or(event.known)
    cues = known.cues
    if not any(cue.search(remark.text) for cue in (cues.hush, cues.raising)):
        return False
    about_it = just_told or event.is_touched_in(remark.text)
    if cues.hush.search(remark.text):
        return True
    return any(
        about_it or not subjects(rest, known) for rest in _refused(remark.source.user, known)
    )


def is_refused_in(entry: str, event: Event) -> bool:
    """Whether an entry of the field book is a standing request not to hear of the event."""
    refused = _refused(entry, event.known) or event.known.cues.hush.search(fold(entry))
    return bool(refused) and event.is_named_in(fold(entry))


def _refused(written: str, known: Lexicon) -> list[str]:
    """What follows each "don't mention" and "stop asking"."""
    found = []
    for clause in clauses(written, known):
        text = known.cues.harmless.sub(" ", clause.text)
        for raising in known.cues.raising.finditer(text):
            near = text[max(raising.start() - _REACH, 0) : raising.end() + _REACH]
            before = text[max(raising.start() - _REACH, 0) : raising.start()]
            if known.cues.refusal.search(before if known.language == "en" else near):
                found.append(text[raising.end() :])
    return found


def _until(remark: Remark) -> datetime:
    """The end of the last day that the owner names, or as long as Teddy may keep quiet."""
    longest = remark.at + LONGEST_QUIET
    ends = (dates.last_day(remark.own[slice(*span)], remark.at) for span in sentences(remark.own))
    last: date | None = max(filter(None, ends), default=None)
    if last is None:
        return longest
    return min(datetime.combine(last + timedelta(days=1), time(), remark.at.tzinfo), longest)
