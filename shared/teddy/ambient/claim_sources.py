"""Ambient's run: claim the newest sources, and store the answer for the heartbeat to judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from teddy.ambient import batches, prompt
from teddy.contracts.ambient import Packet
from teddy.contracts.runs import Job, Reason, State
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_one_set
from teddy.models.budget import Budget
from teddy.models.encoder_files import locate
from teddy.profiles import profiles
from teddy.runs import ledger, model_calls, receipts, spending
from teddy.runs.model_calls import Call, Work
from teddy.runs.rules.ledger import GRACE
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime
from teddy.settings import Settings

if TYPE_CHECKING:
    from teddy.language.scene.proposer import EmbeddedProposer


def start(runtime: Runtime, most: int) -> Worked[str, Call]:
    settings = runtime.settings
    pick = partial(model_calls.pick, Job.AMBIENT, most, settings.ambient_uses_endpoint)
    return in_one_set(runtime.db, pick, partial(_claim, settings), ledger.abandon)


def _claim(settings: Settings, tx: Transaction, run_ids: Sequence[str]) -> list[Call]:
    runs = [run for run in ledger.get(tx, run_ids).values() if run.state is State.QUEUED]
    owners, now = profiles.lock(tx, [run.profile_id for run in runs]), tx.now()
    sizes = {id: profile.settings.ambient.batch_size for id, profile in owners.items()}
    backlogs = sources.claimable(tx, owners.keys(), max(sizes.values(), default=0))

    idle = {run.id for run in runs if not backlogs[run.profile_id].total}
    unaffordable = {
        run.id: until
        for run in runs
        if settings.ambient_uses_endpoint and run.id not in idle
        if (until := spending.reserve(tx, settings, owners[run.profile_id], run.id, run.job, now))
    }
    deadline = now + settings.model_timeout + GRACE
    started = ledger.start(tx, {run.id for run in runs} - idle - unaffordable.keys(), now, deadline)
    idle = ledger.complete_unasked(tx, idle | unaffordable.keys(), now)

    claims, silent, changed = [], [], []
    for run in runs:
        profile, backlog = owners[run.profile_id], backlogs[run.profile_id]
        if run.id in started:
            claimed = tuple(backlog.newest[-sizes[profile.id] :])
            packet = Packet(execution_id=run.id, sources=claimed)
            claims.append(batches.Claim(profile.id, packet, backlog.total - len(claimed)))
            cadence = replace(profile.cadence, ran_at=now, newest=sources.mark(claimed[-1]))
            changed.append(replace(profile, cadence=cadence))
        elif run.id in idle and run.id in unaffordable:
            silent.append(without_handoff(run, Reason.BUDGET_SPENT, now))
            cadence = replace(profile.cadence, ran_at=now, retry_at=unaffordable[run.id])
            changed.append(profile.with_cadence(cadence, now))
        elif run.id in idle:
            silent.append(without_handoff(run, Reason.NO_NEW_SOURCES, now))
            cadence = profile.cadence.after_import(profile.cadence.newest)
            changed.append(profile.with_cadence(cadence, now))
    batches.open_all(tx, claims, settings.claim_lifetime, now)
    receipts.write(tx, silent, now)
    profiles.save(tx, changed)
    return [_call(claim.packet, settings) for claim in claims]


def _call(packet: Packet, settings: Settings) -> Call:
    if settings.ambient_uses_endpoint:
        return Call(packet.execution_id, prompt.fitted(packet, Budget.of(settings)))
    return Call(packet.execution_id, partial(_propose, settings.encoder_dir, packet))


def _propose(encoder_dir: Path | None, packet: Packet) -> str:
    return _embedded(encoder_dir).propose(packet).model_dump_json()


@cache
def _embedded(encoder_dir: Path | None) -> "EmbeddedProposer":
    from teddy.language.scene.proposer import EmbeddedProposer

    return EmbeddedProposer(locate(encoder_dir))


finish = model_calls.store_for_heartbeat
WORK = Work(Job.AMBIENT, start, finish)
