"""Reasons to keep silent, from the fields that the reader stored. No conversation is parsed."""

from collections.abc import Iterator, Sequence, Set
from datetime import datetime, time, timedelta

from teddy.contracts.dreaming import LONGEST_QUIET, Doubt
from teddy.contracts.memory import Entry
from teddy.contracts.statements import GRAVE, Fields, Lasting, Link, Relation, Request, Sort, Topic
from teddy.dreaming.rules.memos import Event
from teddy.language import subjects
from teddy.memory.rules.statement import Statement

WELCOME = frozenset(
    {
        *(Sort.INTERVIEW, Sort.EXAM, Sort.TALK, Sort.PERFORMANCE, Sort.CONTEST, Sort.REVIEW),
        *(Sort.START, Sort.TRIP, Sort.MOVE, Sort.OPERATION),
        *(Sort.WEDDING, Sort.BIRTHDAY, Sort.CELEBRATION, Sort.DATE),
    }
)
MOURNING = timedelta(days=30)
"""For how long bad news keeps every message back."""


def described(event: Event) -> Entry:
    """The entry that says best what it is: "they moved me to Friday" does not."""
    named = [each for each in event.entries if each.event_name]
    return min(named or event.entries, key=lambda each: each.first_at)


def sort_of(event: Event) -> Sort:
    entry = described(event)
    return Sort.BIRTHDAY if entry.yearly and entry.attribute == "age" else entry.sort or Sort.OTHER


def about(event: Event, said: Sequence[Statement], calm: Set[str], now: datetime) -> Doubt | None:
    """`said` holds the owner's latest statements, private and dismissed ones too.

    `calm` has the exchanges that sound so. In them, the reader often takes a mishap for a hardship.
    """
    own_ids = {each.id for each in event.entries}
    others = [(each, each.fields) for each in said if each.fields and each.entry_id not in own_ids]
    if any(fields.request is Request.QUIET and _names(each, event) for each, fields in others):
        return Doubt.HUSHED
    if any(each.sort in GRAVE for each in event.entries):
        return Doubt.GRAVE
    lately = ((each, fields) for each, fields in others if now < each.said_at + MOURNING)
    if any(_is_bad_news(fields, not calm.isdisjoint(each.source_ids)) for each, fields in lately):
        return Doubt.BAD_NEWS
    if described(event).about.relation is not Relation.OWNER:
        return Doubt.SOMEONE_ELSES
    may_be_any_dinner = sort_of(event) is Sort.DATE and not described(event).event_name
    if sort_of(event) not in WELCOME or may_be_any_dinner:
        return Doubt.UNKNOWN_SORT
    return next((doubt for each in others for doubt in _raised_by(*each, event)), None)


def asked_quiet(
    said: Sequence[Statement], events: Sequence[Event], decided_at: datetime | None
) -> datetime | None:
    """The end of the latest request to be left alone. One that names an event is for that alone."""
    for each in sorted(said, key=lambda each: each.place, reverse=True):
        is_request = each.fields and each.fields.request is Request.QUIET
        is_new = decided_at is None or each.said_at > decided_at
        if is_request and is_new and not any(_names(each, event) for event in events):
            if last_day := each.timing.expires_on:
                return datetime.combine(last_day + timedelta(days=1), time(), each.zone)
            return each.said_at + LONGEST_QUIET
    return None


def _is_bad_news(fields: Fields, sounds_calm: bool) -> bool:
    """A grave event, a death or a separation, a lost pregnancy, or a lasting illness of another."""
    is_a_bond = fields.topic in (Topic.PEOPLE, Topic.PETS) or fields.attribute == "pregnancy"
    is_ill = fields.attribute == "condition" and fields.lasts is not Lasting.DAYS
    return (
        (fields.sort in GRAVE and not (sounds_calm and fields.sort is Sort.HARDSHIP))
        or (is_a_bond and fields.change is Link.ENDS)
        or (is_ill and fields.about.relation is not Relation.OWNER)
    )


def _raised_by(other: Statement, fields: Fields, event: Event) -> Iterator[Doubt]:
    """By a statement that may be about the event, although the reader did not link the two."""
    entry, is_alike = event.entry, fields.sort is sort_of(event)
    day = other.said_at.astimezone(other.zone).date()
    if other.said_at <= entry.last_at:
        is_twin = is_alike and other.timing.on == entry.on and other.entry_id < entry.id
        if is_twin and fields.about.relation is Relation.OWNER:
            yield Doubt.SAID_TWICE
    elif is_alike or _names(other, event) or (fields.sort and not fields.event_name):
        if fields.change is Link.OUTCOME and entry.on and entry.on <= day and not entry.yearly:
            yield Doubt.TOLD
        elif fields.change in (Link.MOVES, Link.CANCELS, Link.ENDS):
            yield Doubt.CHANGED


def _names(statement: Statement, event: Event) -> bool:
    entry = described(event)
    words = subjects.words(f"{statement.asked or ''} {statement.text}")
    return not words.isdisjoint(subjects.words(entry.event_name or entry.text))
