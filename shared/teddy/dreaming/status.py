"""What status says of Dreaming."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import chain, islice

from sqlalchemy import func, select, text

from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Reason
from teddy.contracts.status import DreamingStatus
from teddy.contracts.values import FOREVER
from teddy.db.database import Transaction
from teddy.dreaming import briefs, handoffs
from teddy.dreaming.rules import waits
from teddy.dreaming.tables import handoffs as outbox_rows
from teddy.dreaming.tables import pointers
from teddy.profiles.profiles import Profile
from teddy.profiles.rules.schedule import in_quiet_hours
from teddy.profiles.tables import profiles
from teddy.runs import switches
from teddy.runs.definition import Present, Stuck
from teddy.runs.rules.records import Records
from teddy.runs.rules.waits import wait
from teddy.status import evidence

_DAMAGED = text("pointers.damaged AND pointers.pending")
_SLOTS_LOOKED_AT = 1_440


def section(tx: Transaction, present: Present) -> DreamingStatus:
    profile, now = present.profile, present.now
    has_model = present.settings.model_url is not None
    standings = briefs.standings(tx, {profile.id: profile}, (), now, has_model=has_model)
    situation, handoff, gates = standings[profile.id].situation, None, []
    if (pointer := situation.pointer) and pointer.pending:
        handoff = waits.on_handoff(pointer, next(iter(evidence.items(tx, [pointer.run_id])), None))
    if profile.settings.dreams:
        gates = waits.gates(situation, handoff, switches.paused_until(tx), now)
    if gates and present.probe_at and not profile.embedded_writer:
        gates.append(wait(Reason.MODEL_UNAVAILABLE, present.probe_at))
    if present.spent_until and profile.settings.dreams and not profile.embedded_writer:
        gates.append(wait(Reason.BUDGET_SPENT, present.spent_until))
    paused = now < situation.paused_until
    return DreamingStatus(
        waiting=handoff or present.on_run or waits.of_dreaming(gates, profile.dreaming_due_at, now),
        last_run=present.last_run,
        on=profile.settings.dreams,
        next_slot=_next_chance(profile, situation.paused_until),
        rehearsing=profile.settings.dreaming.rehearse,
        paused=paused,
        quiet_until=situation.paused_until if paused and situation.in_asked_quiet else None,
        gates=gates,
    )


def _next_chance(profile: Profile, paused_until: datetime) -> datetime | None:
    """A slot within a pause or in quiet hours is none."""
    due_at, schedule = profile.dreaming_due_at, profile.schedule
    if due_at is None or schedule is None or paused_until >= FOREVER:
        return None
    later = islice(schedule.slots_after(max(due_at, paused_until)), _SLOTS_LOOKED_AT)
    slots = chain([due_at] if paused_until <= due_at else [], later)
    return next((each for each in slots if not in_quiet_hours(profile.settings, each)), None)


def records(tx: Transaction, run_ids: Collection[str]) -> dict[str, Records]:
    outbox = handoffs.states(tx, run_ids)
    damaged = tx.scalars(
        select(pointers.c.run_id).where(_DAMAGED, tx.among(pointers.c.run_id, run_ids))
    )
    return {
        id: Records(outbox=outbox.get(id), pointer_damaged=id in damaged)
        for id in {*outbox, *damaged}
    }


def held(tx: Transaction) -> int:
    return tx.execute(select(func.count()).select_from(pointers).where(_DAMAGED)).scalar() or 0


def stuck(tx: Transaction, limit: int) -> Iterator[Stuck]:
    damaged = select(profiles.c.name, pointers.c.run_id).join_from(pointers, profiles)
    for row in sorted(tx.execute(damaged.where(_DAMAGED).limit(limit))):
        yield row.name, Reason.RECEIPT_INTEGRITY_FAILURE, row.run_id
    unclear = outbox_rows.c.deadline.is_not(None) & (outbox_rows.c.delivery == Delivery.UNCERTAIN)
    sends = select(profiles.c.name, outbox_rows.c.run_id).join_from(outbox_rows, profiles)
    for row in sorted(
        tx.execute(sends.where(unclear, outbox_rows.c.reminder_id.is_(None)).limit(limit))
    ):
        yield row.name, Reason.DELIVERY_CONFIRMATION_PENDING, row.run_id
    failing = outbox_rows.c.next_attempt_at.is_not(None) & outbox_rows.c.attempted_at.is_not(None)
    for row in sorted(tx.execute(sends.where(failing).limit(limit))):
        yield row.name, Reason.AWAITING_SEND, row.run_id
