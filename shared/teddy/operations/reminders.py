"""Setting, listing, changing and cancelling reminders."""

from dataclasses import replace
from datetime import datetime

from teddy.contracts.reminders import NewReminder, Reminder, ReminderChanges, Reminders
from teddy.db.database import Transaction
from teddy.dreaming.erasure import withdraw
from teddy.errors import NotFound, TeddyError
from teddy.language import reminder_text
from teddy.language.dates import repeats
from teddy.language.reminder_text import Asked, Unclear
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.reminders import store
from teddy.reminders.rules import wording
from teddy.reminders.rules.turns import Stored
from teddy.runs.rules import descriptions
from teddy.runtime import Runtime


def listed(runtime: Runtime, name: str) -> Reminders:
    with runtime.db.read() as tx:
        profile, now = profiles.get(tx, name), tx.now()
        return Reminders(items=_shown(tx, profile, store.on_the_agenda(tx, profile, now), now))


def add(runtime: Runtime, name: str, new: NewReminder) -> Reminder:
    """A time that is past, missing or ambiguous is refused with a question."""
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        if timed := _time(new, profile, now):
            asked = timed._replace(task=new.text)
        else:
            asked = _read(new.text, profile, now)
        return _shown(tx, profile, [store.add(tx, profile.id, asked, now)], now)[0]


def change(runtime: Runtime, name: str, reminder_id: int, changes: ReminderChanges) -> Reminder:
    """A new time takes the place of a repeating one too."""
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        reminder = _find(tx, profile, reminder_id, now)
        if changes.text:
            reminder = replace(reminder, text=store.fit_text(changes.text))
        if new := _time(changes, profile, now):
            withdraw(tx, [reminder.run_id] if reminder.run_id else [], now)
            reminder = replace(reminder, at=new.at, due_at=new.at, repeats=new.repeats, run_id=None)
        elif changes.text and reminder.run_id and withdraw(tx, [reminder.run_id], now):
            reminder = replace(reminder, due_at=now, run_id=None)  # It waited in its old words.
        store.save(tx, {reminder.id: reminder})
        return _shown(tx, profile, [reminder], now)[0]


def cancel(runtime: Runtime, name: str, reminder_id: int) -> Reminder:
    """Gives it as it was."""
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        reminder = _find(tx, profile, reminder_id, now)
        store.cancel(tx, [reminder], now)
        (shown,) = _shown(tx, profile, [reminder], now)
    runtime.nudge(Service.STATUS)
    return shown


def confirmation(reminder: Reminder) -> str:
    """What whoever set it is told."""
    if reminder.warning:
        return f"Set for sending {reminder.when}: {reminder.text}\n{reminder.warning}"
    return wording.promise(reminder.text, reminder.when)


def _find(tx: Transaction, profile: Profile, reminder_id: int, now: datetime) -> Stored:
    for each in store.on_the_agenda(tx, profile, now):
        if each.id == reminder_id:
            return each
    raise NotFound(f"there is no reminder {reminder_id}; it may have been sent")


def _time(given: ReminderChanges, profile: Profile, now: datetime) -> Asked | None:
    if given.at and given.when:
        raise TeddyError("give `at` or `when`, and not both")
    if given.at:
        return Asked("", reminder_text.checked(given.at, now))
    asked = _read(given.when, profile, now) if given.when else None
    if asked and asked.task:
        raise Unclear(f"what time is meant by “{asked.task}”?")
    return asked


def _read(text: str, profile: Profile, now: datetime) -> Asked:
    local, knows_zone = now.astimezone(profile.settings.zone), profile.settings.timezone is not None
    return reminder_text.read(text, local, knows_zone=knows_zone)


def _shown(tx: Transaction, profile: Profile, some: list[Stored], now: datetime) -> list[Reminder]:
    held, _ = store.ways(tx, {profile.id: profile}, now)[profile.id]
    zone = profile.settings.zone
    return [
        Reminder(
            id=each.id,
            text=each.text,
            at=each.at.astimezone(zone),
            repeats=each.repeats and repeats.in_words(each.repeats),
            when=wording.when(each.at.astimezone(zone), each.repeats),
            set_at=each.set_at,
            warning=held and " ".join(filter(None, descriptions.of(held))),
        )
        for each in some
    ]
