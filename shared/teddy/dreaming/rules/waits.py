"""What Dreaming is waiting for, and until when."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta

from teddy.contracts.runs import Category, Fault, Reason, RunItem, Waiting
from teddy.contracts.status import Wait
from teddy.dreaming.rules.gates import Situation, closed_gates
from teddy.dreaming.rules.handoffs import Pointer
from teddy.dreaming.rules.reasons import ASKED_FOR_QUIET
from teddy.dreaming.rules.refusals import REFUSALS
from teddy.runs.rules import descriptions
from teddy.runs.rules.waits import RESOLVABLE, wait


def on_handoff(pointer: Pointer, run: RunItem | None) -> Wait:
    """On the run that a pending pointer names, whose damage status may be the first to see."""
    if run is None or pointer.damaged or run.category is Category.UNRESOLVED:
        return wait(Reason.RECEIPT_INTEGRITY_FAILURE, run=run.run_id if run else None)
    unsent = run.reason is Reason.AWAITING_SEND
    reason = Reason.AWAITING_SEND if unsent else Reason.DELIVERY_CONFIRMATION_PENDING
    pending = wait(reason, run.deadline, run.run_id)
    if run.fault:
        sentence, advice = descriptions.of_run(run)
        return pending.model_copy(
            update={"meaning": sentence, "advice": advice, "retry_at": run.retry_at}
        )
    return pending


def gates(
    situation: Situation, handoff: Wait | None, all_paused_until: datetime, now: datetime
) -> list[Wait]:
    def at_gate(gate: Reason) -> Wait:
        if handoff and gate in RESOLVABLE:
            return handoff
        if gate is Reason.PAUSED and all_paused_until >= situation.paused_until:
            return wait(Waiting.ALL_PAUSED, all_paused_until)
        closed = wait(gate, _opens_at(gate, situation, now))
        if gate is Reason.PAUSED and situation.in_asked_quiet:
            return closed.model_copy(update={"meaning": ASKED_FOR_QUIET})
        if gate is Reason.MODEL_BACKOFF and situation.outreach.repeating:
            cause, advice = REFUSALS[Fault.DRAFTS_REPEATED]
            return closed.model_copy(
                update={"meaning": f"{closed.meaning} {cause}", "advice": advice}
            )
        return closed

    return [at_gate(gate) for gate in closed_gates(situation, now)]


def of_dreaming(closed: Sequence[Wait], next_slot: datetime | None, now: datetime) -> Wait:
    """With no run open. A gate that opens by itself before the next slot is not in the way."""
    if next_slot is None:
        return wait(Waiting.OFF)
    for gate in closed:
        is_pause = gate.reason in (Reason.PAUSED, Waiting.ALL_PAUSED)
        if is_pause or gate.until is None or gate.until > next_slot:
            return gate
    return wait(Waiting.NEXT_SLOT, next_slot) if now < next_slot else wait(Waiting.DUE)


def _opens_at(gate: Reason, situation: Situation, now: datetime) -> datetime | None:
    limits, local = situation.settings.dreaming, now.astimezone(situation.settings.zone)
    match gate:
        case Reason.PAUSED:
            return situation.paused_until
        case Reason.QUIET_HOURS if limits.quiet_span:
            return _next(limits.quiet_span[1], local)
        case Reason.DAILY_LIMIT:
            return _next(time(), local)
        case Reason.COOLDOWN:
            return max(situation.maybe_sent) + limits.cooldown
        case Reason.USER_ACTIVE:
            return situation.owner_wrote_at + limits.idle_for
        case Reason.MODEL_BACKOFF:
            return situation.outreach.backoff_until
    return None


def _next(clock: time, local: datetime) -> datetime:
    day = local.date() + timedelta(days=local.time() >= clock)
    return datetime.combine(day, clock.replace(fold=local.fold), local.tzinfo).astimezone(UTC)
