"""Storing reminders. Wherever one is written, its profile is locked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, select

from teddy.contracts.receipts import Origin
from teddy.contracts.reminders import MOST_REMINDERS
from teddy.contracts.runs import Reason, Waiting
from teddy.conversations import sessions
from teddy.db.database import Transaction
from teddy.dreaming import pointers
from teddy.dreaming.erasure import withdraw
from teddy.errors import Conflict
from teddy.language import secrets
from teddy.language.reminder_text import Asked, Unclear
from teddy.profiles.profiles import Profile
from teddy.reminders.rules import turns
from teddy.reminders.rules.turns import Stored
from teddy.reminders.tables import reminders
from teddy.runs import receipts, switches

Way = tuple[Waiting | Reason | None, Origin | None]
"""What holds a profile's reminders, and where they go."""


def load(
    tx: Transaction, profile_ids: Collection[int], *where: ColumnElement[bool]
) -> list[Stored]:
    query = select(reminders).where(tx.among(reminders.c.profile_id, profile_ids), *where)
    return [Stored(**row._asdict()) for row in tx.execute(query.order_by(*reminders.c["at", "id"]))]


def caught_up(
    tx: Transaction, owners: Mapping[int, Profile], stored: Sequence[Stored], now: datetime
) -> dict[int, Stored | None]:
    """By id, each as its handoff has left it: None if it is done with."""
    chains = receipts.chains(tx, [each.run_id for each in stored if each.run_id])

    def current(reminder: Stored) -> Stored | None:
        if reminder.run_id is None:
            return None if turns.is_stale(reminder, now) else reminder
        receipt = chain.latest if (chain := chains.get(reminder.run_id)) else None
        return turns.after_handoff(
            reminder, receipt, owners[reminder.profile_id].settings.zone, now
        )

    return {each.id: current(each) for each in stored}


def on_the_agenda(tx: Transaction, profile: Profile, now: datetime) -> list[Stored]:
    """Soonest first."""
    stored = load(tx, [profile.id], ~reminders.c.is_reply)
    current = filter(None, caught_up(tx, {profile.id: profile}, stored, now).values())
    return sorted(current, key=lambda each: each.at.timestamp())


def ways(tx: Transaction, owners: Mapping[int, Profile], now: datetime) -> dict[int, Way]:
    origins, pointer_of = sessions.origins(tx, owners), pointers.get(tx, owners)
    all_paused_until = switches.paused_until(tx)

    def way(profile: Profile) -> Way:
        channel, pointer = profile.settings.dreaming.channel, pointer_of.get(profile.id)
        origin = next(
            (e for e in origins[profile.id] if channel and channel.reaches(e.route)), None
        )
        return turns.hold(
            paused=now < max(profile.paused_until, all_paused_until),
            damaged=bool(pointer and pointer.damaged),
            has_channel=channel is not None,
            reachable=bool(origin or (channel and not channel.needs_origin)),
        ), origin

    return {id: way(profile) for id, profile in owners.items()}


def add(
    tx: Transaction,
    profile_id: int,
    asked: Asked,
    now: datetime,
    source_id: int | None = None,
    *,
    is_reply: bool = False,
) -> Stored:
    """Asking twice for the same is asking once."""
    text = fit_text(asked.task)
    same = (reminders.c.text == text, reminders.c.at == asked.at)
    for twin in (each for each in load(tx, [profile_id], *same) if each.repeats == asked.repeats):
        return twin
    count = select(func.count()).where(reminders.c.profile_id == profile_id)
    if not is_reply and tx.scalars(count)[0] >= MOST_REMINDERS:
        raise Conflict(f"a profile has at most {MOST_REMINDERS} reminders; cancel one first")
    new = Stored(
        0, profile_id, text, now, asked.at, asked.repeats, asked.at, None, source_id, is_reply
    )
    row = {name: value for name, value in asdict(new).items() if name != "id"}
    (id,) = tx.add_all(reminders, [row])
    return Stored(id, **row)


def fit_text(task: str) -> str:
    if not any(map(str.isalnum, task)):
        raise Unclear("what should Teddy remind you of?")
    return secrets.mask(" ".join(task.split()))


def save(tx: Transaction, changed: Mapping[int, Stored | None]) -> None:
    fields = ("text", "at", "repeats", "due_at", "run_id")
    kept = {
        id: {name: getattr(each, name) for name in fields} for id, each in changed.items() if each
    }
    tx.update_all(reminders, kept)
    if gone := changed.keys() - kept.keys():
        tx.execute(delete(reminders).where(tx.among(reminders.c.id, gone)))


def cancel(tx: Transaction, stored: Sequence[Stored], now: datetime) -> None:
    withdraw(tx, [each.run_id for each in stored if each.run_id], now)
    save(tx, {each.id: None for each in stored})
