"""What Teddy means to bring up: the field book's events and the booked follow-ups."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import extract, func, text, union_all

from teddy.contracts.dreaming import Phase
from teddy.contracts.memory import Entry, Kind
from teddy.contracts.statements import Standing
from teddy.db.database import Transaction
from teddy.dreaming import follow_ups, memos
from teddy.dreaming.follow_ups import FollowUp
from teddy.dreaming.rules import memos as rules
from teddy.dreaming.rules import topics
from teddy.dreaming.rules.memos import Event, Memo
from teddy.dreaming.rules.occasions import LINGERS, LONGEST, Turn, due_phase, turn_from
from teddy.memory import entry_queries, tellable
from teddy.memory.tables import lore as entries
from teddy.profiles.profiles import Profile

_DAY = timedelta(days=1)
_MOST_MOVES = 8
# Word for word as in the partial indexes, or SQLite does not use them.
_CURRENT_EVENT = text("kind = 'event' AND state = 'current'")
_YEARLY = text("yearly")


@dataclass(frozen=True, slots=True)
class DueEvent:
    event: Event
    turn: Turn
    phase: Phase
    raised_before: bool
    judged: bool

    @property
    def id(self) -> str:
        return topics.event_id(self.event.entry.id)


@dataclass(frozen=True, slots=True)
class Due:
    """A profile's occasions. Events that no model has judged yet come first."""

    events: Sequence[DueEvent] = ()
    follow_up: FollowUp | None = None

    @property
    def ids(self) -> set[str]:
        return self.unjudged | {each.id for each in self.events}

    @property
    def unjudged(self) -> set[str]:
        """The ids of those that are reason enough to ask the writer."""
        booked = [topics.follow_up_id(self.follow_up.run_id)] if self.follow_up else []
        return {*booked, *(each.id for each in self.events if not each.judged)}


def due(tx: Transaction, profiles: Mapping[int, Profile], now: datetime) -> dict[int, Due]:
    near = events(tx, profiles.keys(), now.date() - LINGERS - _DAY, now.date() + 2 * _DAY)
    come = follow_ups.due(tx, profiles.keys(), now)
    noted = memos.in_force(tx, {*near, *come}, now)
    return {
        id: Due(
            sorted(_due_events(profile, near[id], noted[id], now), key=lambda each: each.judged),
            next(_wanted(come[id], noted[id]), None),
        )
        for id, profile in profiles.items()
    }


def ahead(
    tx: Transaction, profile: Profile, now: datetime
) -> tuple[list[tuple[Event, Turn]], list[FollowUp]]:
    """All that may yet be brought up. A yearly event comes with its next such turn."""
    today, noted = profile.today(now), memos.in_force(tx, [profile.id], now)[profile.id]
    rehearsing, found = profile.settings.dreaming.rehearse, []
    for event in events(tx, [profile.id], today - LINGERS, date.max)[profile.id]:
        turn = turn_from(event.entry, today - LINGERS)
        if turn and Phase.AFTER in rules.used_phases(event, turn, noted, rehearsing=rehearsing):
            turn = turn_from(event.entry, turn.last + _DAY) if event.entry.yearly else None
        is_wanted = tellable.among(profile, [event.entry]) and not rules.is_declined(event, noted)
        if turn and turn.length <= LONGEST and is_wanted:
            found.append((event, turn))
    return found, list(_wanted(follow_ups.booked(tx, profile.id, now), noted))


def events(
    tx: Transaction, profile_ids: Collection[int], first: date, last: date
) -> defaultdict[int, list[Event]]:
    """The current events that touch these days, but for long spans. Others are not even read.

    Nor are those that the owner has told of, or that were over when a rereading found them.
    """
    found: defaultdict[int, list[Event]] = defaultdict(list)
    if not profile_ids:
        return found
    theirs = entry_queries.ENTRIES.add_columns(entries.c.profile_id).where(
        entries.c.profile_id.in_(profile_ids)
    )
    start = first - LONGEST
    days = range(min((last - start).days, 366) + 1)
    months = {(start + each * _DAY).month for each in days}
    once = theirs.where(_CURRENT_EVENT, entries.c.on.between(start, last), ~entries.c.yearly)
    once = once.where(
        entries.c.standing.is_distinct_from(Standing.TOLD_OF),
        func.coalesce(entries.c.found_on <= func.coalesce(entries.c.until, entries.c.on), True),
    )
    yearly = theirs.where(
        _YEARLY, extract("month", entries.c.on).in_(months), entry_queries.CURRENT
    )
    touching = [
        (row.profile_id, entry)
        for row in tx.execute(union_all(once, yearly))
        if (entry := entry_queries.entry(row)).kind is Kind.EVENT
        and (turn := turn_from(entry, first))
        and turn.first <= last
    ]
    replaced = _replaced(tx, touching)
    for profile_id, entry in sorted(touching, key=lambda each: each[1].id):
        found[profile_id].append(Event(entry, tuple(replaced[entry.id])))
    return found


def _replaced(
    tx: Transaction, current: Sequence[tuple[int, Entry]]
) -> defaultdict[int, list[Entry]]:
    found: defaultdict[int, list[Entry]] = defaultdict(list)
    heirs = {entry.id: entry.id for _, entry in current}
    theirs = entry_queries.ENTRIES.where(entries.c.profile_id.in_({id for id, _ in current}))
    for _ in range(_MOST_MOVES):
        if not heirs:
            break
        rows = tx.execute(theirs.where(entries.c.replaced_by.in_(heirs))).all()
        heirs = {row.id: heirs[row.replaced_by] for row in rows}
        for row in rows:
            found[heirs[row.id]].append(entry_queries.entry(row))
    return found


def _due_events(
    profile: Profile, near: Sequence[Event], noted: Sequence[Memo], now: datetime
) -> Iterator[DueEvent]:
    settings, today = profile.settings.dreaming, profile.today(now)
    for event in (each for each in near if tellable.among(profile, [each.entry])):
        turn = turn_from(event.entry, today - LINGERS)
        if not (turn and (phase := due_phase(turn, today))):
            continue
        used = rules.used_phases(event, turn, noted, rehearsing=settings.rehearse)
        if phase in used or _lost(profile, event, turn, phase) or rules.is_declined(event, noted):
            continue
        judged = settings.writer == "endpoint" and rules.is_judged(event, turn, today, noted)
        yield DueEvent(event, turn, phase, Phase.BEFORE in used, judged)


def _lost(profile: Profile, event: Event, turn: Turn, phase: Phase) -> bool:
    """Whether its message could have gone out in the time that a restore has lost."""
    restored_at = profile.outreach.restored_at
    if restored_at is None or min(each.first_at for each in event.entries) > restored_at:
        return False
    first_chance = Phase.BEFORE if event.entry.yearly else phase
    return turn.has_opened(first_chance, profile.today(restored_at))


def _wanted(booked: Sequence[FollowUp], noted: Sequence[Memo]) -> Iterator[FollowUp]:
    dropped = {memo.run_id for memo in noted if memo.did is rules.Did.DROPPED}
    kept = (each for each in booked if each.run_id not in dropped)
    return (each for each in kept if not rules.is_unwelcome(each.text, each.source_ids, noted))
