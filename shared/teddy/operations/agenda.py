"""What Teddy means to bring up or remind of: listing, adding, dropping and restoring it."""

from collections.abc import Collection

from teddy.contracts.access import Scope
from teddy.contracts.agenda import Agenda, AgendaItem
from teddy.contracts.memory import NewEntry
from teddy.dreaming import agenda, memos
from teddy.dreaming.rules import topics
from teddy.dreaming.rules.memos import Did, of_event, of_follow_up
from teddy.errors import Forbidden, NotFound, TeddyError
from teddy.language import dates
from teddy.language.dates import When, distance
from teddy.operations import field_book, reminders
from teddy.profiles import profiles
from teddy.runtime import Runtime

_UNQUOTED = "A follow-up on something that you said"


def items(runtime: Runtime, name: str, *, quoting: bool = True) -> Agenda:
    """Soonest first. A follow-up's text is the owner's conversation, so it takes `quoting`."""
    with runtime.db.read() as tx:
        profile, now = profiles.get(tx, name), tx.now()
        events, booked = agenda.ahead(tx, profile, now)
    today = profile.today(now)
    found = [
        AgendaItem(
            id=topics.event_id(event.entry.id),
            kind="event",
            text=event.entry.in_full,
            on=turn.first,
            until=turn.when.until,
            yearly=event.entry.yearly,
            when=distance(turn.when, today),
            said_at=event.entry.last_at,
            entry_id=event.entry.id,
        )
        for event, turn in events
    ]
    found += (
        AgendaItem(
            id=topics.follow_up_id(each.run_id),
            kind="follow_up",
            text=each.text if quoting else _UNQUOTED,
            on=profile.today(each.due_at),
            when=distance(When(profile.today(each.due_at)), today),
            said_at=each.said_at,
        )
        for each in booked
    )
    found += (
        AgendaItem(
            id=f"r{each.id}",
            kind="reminder",
            on=each.at.date(),
            said_at=each.set_at,
            **each.model_dump(exclude={"id", "set_at"}),
        )
        for each in reminders.listed(runtime, name).items
    )
    return Agenda(items=sorted(found, key=lambda item: item.on))


def add(runtime: Runtime, name: str, new: NewEntry) -> AgendaItem:
    """An event, which goes into the field book."""
    with runtime.db.read() as tx:
        now = tx.now().astimezone(profiles.get(tx, name).settings.zone)
    when = dates.of_event(new.text, now)
    if when.on is None or (when.until or when.on) < now.date():
        raise TeddyError("on which day to come? Write it like “My driving test is on 3 May”")
    entry = field_book.add(runtime, name, new)
    for item in items(runtime, name).items:
        if item.entry_id == entry.id:
            return item
    raise TeddyError("it is in the field book, but too long or too private for the agenda")


def drop(
    runtime: Runtime, name: str, item_id: str, scopes: Collection[Scope] = tuple(Scope)
) -> AgendaItem:
    """An event stays in the field book, and is not brought up even if it moves."""
    listed = items(runtime, name, quoting=Scope.RECALL in scopes).items
    if (item := next((each for each in listed if each.id == item_id), None)) is None:
        raise NotFound(f"the agenda has no item {item_id[:40]!r}")
    if item.kind == "reminder":
        if Scope.CONTROL not in scopes:
            raise Forbidden("cancelling a reminder needs a token with the scope control")
        reminders.cancel(runtime, name, int(item_id[1:]))
        return item
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        now = tx.now().astimezone(profile.settings.zone)
        events, booked = agenda.ahead(tx, profile, now)
        dropped = [of_event(Did.DROPPED, e, now) for e, _ in events if e.entry.id == item.entry_id]
        dropped += [
            of_follow_up(e.run_id, e.due_at, now) for e in booked if e.run_id == item_id[1:]
        ]
        memos.add(tx, profile.id, dropped)
    return item


def restore(runtime: Runtime, name: str, item_id: str) -> None:
    """Undoes the dropping of an event or a follow-up."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        memos.take_back(
            tx,
            profile.id,
            lambda memo: (
                item_id
                in (topics.event_id(memo.entry_id or 0), topics.follow_up_id(memo.run_id or ""))
            ),
        )
