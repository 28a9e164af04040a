"""Giving each due reminder its run and its handoff, in one transaction."""

from collections.abc import Sequence
from dataclasses import replace

from teddy.contracts.runs import Job
from teddy.db.database import Transaction
from teddy.dreaming import handoffs
from teddy.dreaming.rules.sending import hand_off
from teddy.profiles import profiles
from teddy.reminders import store
from teddy.reminders.rules import wording
from teddy.reminders.rules.turns import LOOK_AGAIN
from teddy.reminders.tables import reminders
from teddy.runs import ledger
from teddy.runs.rules.ledger import Execution


def queue(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    owners, now = profiles.lock(tx, profile_ids), tx.now()
    changed = store.caught_up(tx, owners, store.load(tx, owners, reminders.c.due_at <= now), now)
    due = [each for each in changed.values() if each and max(each.at, each.due_at) <= now]
    ways = store.ways(tx, owners, now) if due else {}
    runs, outgoing = [], []
    for reminder in due:
        settings, (held, origin) = owners[reminder.profile_id].settings, ways[reminder.profile_id]
        changed[reminder.id] = waiting = replace(reminder, due_at=now + LOOK_AGAIN)
        if held or (channel := settings.dreaming.channel) is None:
            continue
        runs.append(run := ledger.new(reminder.profile_id, Job.REMINDER, now))
        changed[reminder.id] = replace(waiting, run_id=run.id)
        text = reminder.text
        if not reminder.is_reply:
            text = wording.message(text, reminder.at.astimezone(settings.zone), now)
        receipt = hand_off(run, text, channel, origin, 0, now)
        outgoing.append(handoffs.Outgoing(receipt, text, reminder=(reminder.id, reminder.at)))
    ledger.enqueue(tx, runs, now)
    ledger.complete_unasked(tx, [run.id for run in runs], now)
    handoffs.open_all(tx, outgoing, now)
    store.save(tx, changed)
    return runs
