"""Starting Dreaming's runs: reconcile, pass the gates, and brief the writer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from teddy.contracts.runs import Fault, Job, Reason, State
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_one_set
from teddy.dreaming import briefs, build_brief, call_writer
from teddy.dreaming.briefs import Briefing, Standing
from teddy.dreaming.confirm_delivery import reconcile
from teddy.dreaming.finish_runs import finish
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules.gates import first_gate
from teddy.profiles import profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs import end_runs, ledger, spending, switches
from teddy.runs.model_calls import Call, Work
from teddy.runs.rules.ledger import GRACE
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime
from teddy.settings import Settings


def start(runtime: Runtime, most: int) -> Worked[str, Call]:
    pick, settings = partial(_pick, runtime.settings, most), runtime.settings
    return in_one_set(runtime.db, pick, partial(_start, settings), end_runs.abandon)


def _pick(settings: Settings, most: int, tx: Transaction) -> list[str]:
    """While the endpoint is down, only the embedded writer's runs start."""
    down = settings.model_url is not None and switches.breaker(tx)
    only = [profile_rows.c.embedded_writer] if down else []
    return ledger.pick_queued(tx, Job.DREAMING, most, *only)


def _start(settings: Settings, tx: Transaction, run_ids: Sequence[str]) -> list[Call]:
    runs = {id: run for id, run in ledger.get(tx, run_ids).items() if run.state is State.QUEUED}
    owners, now = profiles.lock(tx, [run.profile_id for run in runs.values()]), tx.now()
    reconcile(tx, owners.keys(), now)
    standings = briefs.standings(tx, owners, (), now, has_model=settings.model_url is not None)

    gated: dict[str, Reason] = {}
    passed: dict[str, Standing] = {}
    for run in runs.values():
        standing = standings[run.profile_id]
        missed = Reason.SLOT_MISSED if now >= run.deadline else None
        if reason := missed or first_gate(standing.situation, now):
            gated[run.id] = reason
        else:
            passed[run.id] = standing
            taken = replace(standing.situation, another_run_live=True)
            standings[run.profile_id] = replace(standing, situation=taken)

    composed = build_brief.compose(tx, passed, settings, now)
    for id, brief in composed.items():
        if not (brief.new_source_ids or brief.occasions):  # They are gone, or held back.
            gated[id] = Reason.NO_NEW_SOURCES
        elif not (profile := passed[id].profile).embedded_writer and spending.reserve(
            tx, settings, profile, id, Job.DREAMING, now
        ):
            gated[id] = Reason.BUDGET_SPENT
    ended = ledger.complete_unasked(tx, gated, now)
    append_receipts(tx, [without_handoff(runs[id], gated[id], now) for id in ended], now)
    backing_off = (id for id in ended if gated[id] is Reason.MODEL_BACKOFF)
    repeating = [id for id in backing_off if owners[runs[id].profile_id].outreach.repeating]
    ledger.note_faults(tx, dict.fromkeys(repeating, Fault.DRAFTS_REPEATED))

    deadline = now + settings.model_timeout + GRACE
    started = ledger.start(tx, passed.keys() - gated.keys(), now, deadline)
    calls, briefings = [], {}
    for id in (id for id in passed if id in started):
        request, shown = call_writer.request(
            composed[id], passed[id].profile.settings.dreaming, settings
        )
        calls.append(Call(id, request))
        briefings[id] = Briefing.of(shown, passed[id])
    briefs.keep(tx, briefings)
    return calls


WORK = Work(Job.DREAMING, start, finish)
