"""Dreaming's run: reconcile, pass the gates, ask the model, and leave a receipt or a handoff."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from teddy.contracts.receipts import Receipt, Result
from teddy.contracts.runs import Fault, Job, Reason, State
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_one_set, in_sets
from teddy.dreaming import briefs, handoffs, prompt, receipts
from teddy.dreaming.briefs import Standing
from teddy.dreaming.reconciliation import reconcile
from teddy.dreaming.rules import drafts
from teddy.dreaming.rules.answers import read_draft
from teddy.dreaming.rules.drafts import WASTED_CALLS
from teddy.dreaming.rules.gates import first_gate
from teddy.dreaming.rules.sending import hand_off
from teddy.logs import log
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runs import calls, endings, ledger
from teddy.runs.calls import Call, Outcomes, Work
from teddy.runs.rules.ledger import GRACE, Execution
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime
from teddy.settings import Settings


def start(runtime: Runtime, most: int) -> Worked[str, Call]:
    pick = partial(calls.pick, Job.DREAMING, most, runtime.settings.model_url is not None)
    return in_one_set(runtime.db, pick, partial(_start, runtime.settings), endings.abandon)


def finish(runtime: Runtime, outcomes: Outcomes) -> None:
    written = in_sets(runtime.db, list(outcomes), partial(_conclude, outcomes), endings.abandon)
    for receipt in written:
        log.info("draft judged", extra={"run_id": receipt.run_id, "reason": receipt.reason})
    if handed_off := [each.run_id for each in written if each.result is Result.HANDOFF]:
        runtime.nudge(Service.DELIVERY, handed_off)
    if any(map(_blameless, outcomes.values())):
        runtime.nudge(Service.PROPOSAL)
    runtime.nudge(Service.STATUS)


def _start(settings: Settings, tx: Transaction, run_ids: Sequence[str]) -> list[Call]:
    runs = [run for run in ledger.get(tx, run_ids).values() if run.state is State.QUEUED]
    owners, now = profiles.lock(tx, [run.profile_id for run in runs]), tx.now()
    reconcile(tx, owners.keys(), now)
    standings = briefs.standings(tx, owners, (), now, has_model=settings.model_url is not None)

    gated: dict[str, Receipt] = {}
    passed: dict[str, Standing] = {}
    for run in runs:
        standing = standings[run.profile_id]
        missed = Reason.SLOT_MISSED if now >= run.deadline else None
        if reason := missed or first_gate(standing.situation, now):
            gated[run.id] = without_handoff(run, reason, now)
        else:
            passed[run.id] = standing
            taken = replace(standing.situation, another_run_live=True)
            standings[run.profile_id] = replace(standing, situation=taken)

    composed = briefs.compose(tx, passed, now)
    for run in runs:
        if run.id in composed and not composed[run.id].sources:  # They are no longer kept.
            gated[run.id] = without_handoff(run, Reason.NO_NEW_SOURCES, now)
    receipts.append(tx, [gated[id] for id in ledger.complete_unasked(tx, gated, now)], now)

    deadline = now + settings.model_timeout + GRACE
    started = ledger.start(tx, passed.keys() - gated.keys(), now, deadline)
    given = [(composed[id], standing) for id, standing in passed.items() if id in started]
    briefs.keep(tx, given)
    return [
        Call(
            brief.run_id,
            prompt.chat(
                brief,
                standing.situation.settings.dreaming.instructions,
                standing.revisiting,
                settings.model_prompt_length,
            ),
        )
        for brief, standing in given
    ]


def _conclude(outcomes: Outcomes, tx: Transaction, run_ids: Sequence[str]) -> list[Receipt]:
    """The answer, the receipt, the handoff and the pointer commit together or not at all."""
    runs = ledger.get(tx, run_ids)
    owners, now = profiles.lock(tx, [run.profile_id for run in runs.values()]), tx.now()
    # Whether or not the reaper came first, an answer that is past its deadline stays unread.
    outcomes = {
        id: outcomes[id] if now < run.deadline else Fault.MODEL_TIMEOUT for id, run in runs.items()
    }
    ended = calls.record(tx, outcomes, now)
    standings = briefs.standings(tx, owners, ended, now, has_model=True)
    briefings = briefs.kept(tx, ended)

    quiet, outgoing, decided, changed = [], [], [], []
    for run in (runs[id] for id in ended):
        standing, briefing, outcome = standings[run.profile_id], briefings[run.id], outcomes[run.id]
        situation, shown = standing.situation, len(briefing.source_ids)
        if isinstance(outcome, Fault):
            draft = None
            reason: Reason | None = drafts.reason_for(outcome)
        else:
            draft = read_draft(outcome, run.id, briefing.source_ids, run.started_at or now)
            gists = {message.gist for message in standing.past_messages}
            reason = drafts.withheld(draft, situation, briefing.session, gists, now)

        if reason:
            quiet.append(without_handoff(run, reason, now, shown))
        elif draft and (channel := situation.settings.dreaming.channel):
            receipt = hand_off(run, draft.message, channel, situation.origin, shown, now)
            outgoing.append(handoffs.Outgoing(receipt, draft.message))

        outreach = situation.outreach
        if draft and reason in (None, Reason.MODEL_SILENT):
            outreach = outreach.after_decision(briefing.newest)
            decided.append((run, briefing, draft))
        elif reason in WASTED_CALLS:
            outreach = outreach.after_failure(now)
        changed.append(replace(standing.profile, outreach=outreach))

    receipts.append(tx, quiet, now)
    handoffs.open_all(tx, outgoing, now)
    briefs.book_follow_ups(tx, decided)
    profiles.save(tx, changed)
    _make_up(tx, [runs[id] for id in ended if _blameless(outcomes[id])], now)
    return quiet + [each.receipt for each in outgoing]


def _make_up(tx: Transaction, interrupted: Sequence[Execution], now: datetime) -> None:
    """A new execution gets what is left of the slot, since each permits only one call."""
    again = [
        ledger.new(run.profile_id, Job.DREAMING, run.queued_at, manual=run.manual)
        for run in interrupted
    ]
    ledger.enqueue(tx, again, now)


def _blameless(outcome: str | Fault) -> bool:
    return isinstance(outcome, Fault) and outcome.blameless


WORK = Work(Job.DREAMING, start, finish)
