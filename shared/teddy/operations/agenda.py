"""What Teddy means to bring up, and dropping it."""

from teddy.contracts.agenda import Agenda, AgendaItem
from teddy.dreaming import agenda, follow_ups, memos
from teddy.dreaming.rules import topics
from teddy.dreaming.rules.memos import Did, of_event
from teddy.errors import NotFound
from teddy.language.dates import When, distance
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
    return Agenda(items=sorted(found, key=lambda item: item.on))


def drop(runtime: Runtime, name: str, item_id: str) -> None:
    """An event stays in the field book, and is not brought up even if it moves."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        now = tx.now().astimezone(profile.settings.zone)
        events, booked = agenda.ahead(tx, profile, now)
        for event, _ in events:
            if topics.event_id(event.entry.id) == item_id:
                return memos.add(tx, profile.id, [of_event(Did.DROPPED, event, now)])
        for each in booked:
            if topics.follow_up_id(each.run_id) == item_id:
                return follow_ups.remove(tx, [each.run_id])
    raise NotFound(f"the agenda has no item {item_id[:40]!r}")
