"""Ending Dreaming's runs. The answer, and all that comes of it, commit together or not at all."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from teddy.contracts.receipts import Receipt, Result
from teddy.contracts.runs import Fault, Job, Reason
from teddy.db.database import Transaction
from teddy.db.sets import in_sets
from teddy.dreaming import briefs, handoffs, journal
from teddy.dreaming.apply_draft import Decision, decide
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules import silent_runs
from teddy.dreaming.rules.sending import hand_off
from teddy.logs import log
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runs import end_runs, ledger, model_calls
from teddy.runs.model_calls import Outcomes
from teddy.runs.rules.ledger import Execution
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime


def finish(runtime: Runtime, outcomes: Outcomes) -> None:
    written = in_sets(runtime.db, list(outcomes), partial(_conclude, outcomes), end_runs.abandon)
    for receipt in written:
        log.info("draft judged", extra={"run_id": receipt.run_id, "reason": receipt.reason})
    if handed_off := [each.run_id for each in written if each.result is Result.HANDOFF]:
        runtime.nudge(Service.DELIVERY, handed_off)
    if any(map(_blameless, outcomes.values())):
        runtime.nudge(Service.PROPOSAL)
    runtime.nudge(Service.STATUS)


def _conclude(outcomes: Outcomes, tx: Transaction, run_ids: Sequence[str]) -> list[Receipt]:
    runs = ledger.get(tx, run_ids)
    owners, now = profiles.lock(tx, [run.profile_id for run in runs.values()]), tx.now()
    # Whether or not the reaper came first, an answer that is past its deadline stays unread.
    outcomes = {
        id: outcomes[id] if now < run.deadline else Fault.MODEL_TIMEOUT for id, run in runs.items()
    }
    ended = model_calls.record(tx, outcomes, now)
    standings = briefs.standings(tx, owners, ended, now, has_model=True)
    briefings = briefs.kept(tx, ended)

    unsent, outgoing, lines, changed = [], [], [], []
    for run in (runs[id] for id in ended):
        standing, briefing, outcome = standings[run.profile_id], briefings[run.id], outcomes[run.id]
        if isinstance(outcome, Fault):
            decision = Decision(silent_runs.reason_for(outcome), standing.profile)
        else:
            decision = decide(tx, run.id, outcome, briefing, standing, now)
        reason, profile, line = decision
        channel, shown = profile.settings.dreaming.channel, len(briefing.source_ids)
        if reason is Reason.AWAITING_SEND and line and channel:
            receipt = hand_off(run, line.text, channel, standing.situation.origin, shown, now)
            outgoing.append(handoffs.Outgoing(receipt, line.text))
        else:
            unsent.append(without_handoff(run, reason, now, shown))
        if reason in silent_runs.WASTED_CALLS:
            repeating = reason is Reason.DUPLICATE_MESSAGE
            profile = replace(
                profile, outreach=profile.outreach.after_failure(now, repeating=repeating)
            )
        changed.append(profile)
        lines += [line] if line else []

    append_receipts(tx, unsent, now)
    handoffs.open_all(tx, outgoing, now)
    journal.write(tx, lines)
    ledger.note_faults(tx, {line.run_id: line.fault for line in lines if line.fault})
    profiles.save(tx, changed)
    _queue_again(tx, [runs[id] for id in ended if _blameless(outcomes[id])], now)
    return unsent + [each.receipt for each in outgoing]


def _queue_again(tx: Transaction, interrupted: Sequence[Execution], now: datetime) -> None:
    """A new execution gets what is left of the slot, since each permits only one call."""
    again = [
        ledger.new(run.profile_id, Job.DREAMING, run.queued_at, manual=run.manual)
        for run in interrupted
    ]
    ledger.enqueue(tx, again, now)


def _blameless(outcome: str | Fault) -> bool:
    return isinstance(outcome, Fault) and outcome.blameless
