"""Whether any reminder was sent early or twice, or cannot be sent at all."""

from collections.abc import Iterator

from cronsim import CronSim, CronSimError
from sqlalchemy import exists, select

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.receipts import Delivery
from teddy.db.database import Transaction
from teddy.db.rows import finding, pages, wherever
from teddy.dreaming.tables import handoffs
from teddy.reminders.tables import reminders


def findings(tx: Transaction) -> Iterator[Finding]:
    own, other = handoffs.c, handoffs.alias().c
    yield from wherever(tx, Problem.REMINDER_EARLY, handoffs, own.handed_at < own.reminder_at)
    sent_before = exists().where(
        *(other[name] == own[name] for name in ("profile_id", "reminder_id", "reminder_at")),
        other.run_id < own.run_id,
        other.delivery != Delivery.NOT_SENT,
    )
    is_a_reminder = own.reminder_id.is_not(None)
    yield from wherever(tx, Problem.REMINDER_REPEATED, handoffs, is_a_reminder, sent_before)
    for page in pages(tx, select(reminders).where(reminders.c.repeats.is_not(None))):
        for row in page:
            try:
                CronSim(row.repeats, row.at)
            except CronSimError:
                yield finding(Problem.REMINDER_INVALID, reminders, row.profile_id, None)
