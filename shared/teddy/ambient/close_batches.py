"""Closing batches. The batch, its sources, the scene and the lore change in one transaction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import select

from teddy.ambient import batches, scenes
from teddy.ambient.rules import heartbeat
from teddy.ambient.rules.heartbeat import Close, Import
from teddy.ambient.rules.scenes import LeasedScene, fallback
from teddy.ambient.tables import batches as batch_rows
from teddy.contracts.runs import Fault
from teddy.contracts.scene import SceneKind
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.db.sets import SET_SIZE, Worked, in_one_set
from teddy.logs import log
from teddy.memory import model_notes
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.profiles.tables import profiles as profile_rows
from teddy.queues import Service
from teddy.runs import ledger
from teddy.runs.rules import claims
from teddy.runs.rules.claims import Batch, Fallback, ReadAnswer, Uncertain, Wait
from teddy.runs.rules.ledger import Execution
from teddy.runtime import Runtime
from teddy.settings import Settings

_LOOK_FOR_THE_ENCODER = timedelta(minutes=1)
"""A run without its files counts as no failure, so that scenes come once the files do."""


@dataclass(frozen=True, slots=True)
class Closed:
    batch: Batch
    closing: batches.Closing
    due_again: bool


def settle(runtime: Runtime, run_ids: Sequence[str]) -> None:
    """Looks at the batches of these runs, which have just ended."""
    _settle_set(runtime, lambda tx: batches.owners(tx, run_ids))


def sweep(runtime: Runtime) -> int:
    """Looks at every open batch whose profile is not locked, and says how many it closed."""
    after = closed = 0
    while (worked := _settle_set(runtime, partial(_pick_after, after))).keys:
        after, closed = max(worked.keys), closed + len(worked.results)
    return closed


def _pick_after(profile_id: int, tx: Transaction) -> list[int]:
    later = select(batch_rows.c.profile_id).where(
        batches.OPEN, batch_rows.c.profile_id > profile_id
    )
    return profiles.pick(tx, profile_rows.c.id.in_(later), profile_rows.c.id, SET_SIZE)


def _settle_set(runtime: Runtime, pick: Callable[[Transaction], list[int]]) -> Worked[int, Closed]:
    work = partial(_settle, runtime.settings)
    worked = in_one_set(runtime.db, pick, work, batches.mark_uncertain)
    for closed in worked.results:
        log.info(
            "batch closed", extra={"run_id": closed.batch.run_id, "reason": closed.closing.reason}
        )
    if worked.results:
        runtime.nudge(Service.STATUS)
    if any(closed.due_again for closed in worked.results):
        runtime.nudge(Service.SCHEDULER)
    return worked


def _settle(settings: Settings, tx: Transaction, profile_ids: Sequence[int]) -> list[Closed]:
    owners = profiles.lock(tx, profile_ids)
    open_batches = batches.open_of(tx, profile_ids)
    executions = ledger.get(tx, [batch.run_id for batch in open_batches])
    now = tx.now()  # Only now, or a run that has just ended would seem future-dated.

    closed, changed, publications, noted = [], [], [], []
    for batch, close in _verdicts(tx, open_batches, executions, now).items():
        profile = _after(owners[batch.profile_id], batch, close, executions.get(batch.run_id), now)
        if leased := _scene(
            close, profile.scene_revision + 1, batch.newest.at, now, settings.scene_lease
        ):
            profile = replace(profile, scene_revision=leased.revision)
            publications.append(scenes.Publication(profile.id, batch.run_id, leased))
        entries = close.proposal.lore if isinstance(close, Import) else ()
        noted.append((profile, entries))
        closing = batches.Closing(
            close.cause, heartbeat.reason_for(batch, close, now), len(entries)
        )
        closed.append(Closed(batch, closing, due_again=profile.ambient_due_at == now))
        changed.append(profile)

    batches.close(tx, {each.batch.run_id: each.closing for each in closed}, now)
    scenes.publish(tx, publications)
    model_notes.take(tx, noted)
    profiles.save(tx, changed)
    return closed


def _verdicts(
    tx: Transaction,
    open_batches: Sequence[Batch],
    executions: Mapping[str, Execution],
    now: datetime,
) -> dict[Batch, Close]:
    """The batches that close now, and how."""
    packets = {batch: claims.verified_packet(batch) for batch in open_batches}
    named = [id for packet in packets.values() if packet for id in packet.source_ids]
    stored = sources.get(tx, named, held_by=[batch.run_id for batch in open_batches])

    closes: dict[Batch, Close] = {}
    to_read = {}
    for batch, packet in packets.items():
        match claims.judge(batch, executions.get(batch.run_id), packet, stored, now):
            case Wait():
                pass
            case Uncertain():
                batches.mark_uncertain(tx, batch.profile_id)
            case ReadAnswer(packet):
                to_read[batch] = packet
            case close:
                closes[batch] = close

    answers = ledger.answers(tx, [batch.run_id for batch in to_read])
    for batch, packet in to_read.items():
        closes[batch] = heartbeat.judge_answer(packet, answers.get(batch.run_id))
    return closes


def _after(
    profile: Profile, batch: Batch, close: Close, execution: Execution | None, now: datetime
) -> Profile:
    cadence = profile.cadence
    if isinstance(close, Import):
        cadence = cadence.after_import(batch.newest)
    elif execution and execution.blameless:
        cadence = cadence.after_interruption()
    elif execution and execution.fault is Fault.ENCODER_UNAVAILABLE:
        cadence = replace(cadence, retry_at=now + _LOOK_FOR_THE_ENCODER)
    else:
        cadence = cadence.after_failure(batch.newest, profile.settings.ambient.min_interval, now)
    return profile.with_cadence(cadence, now)


def _scene(
    close: Close, revision: int, as_of: datetime, now: datetime, lease: timedelta
) -> LeasedScene | None:
    match close:
        case Import(proposal):
            kind, scene = SceneKind.PROPOSAL, proposal.scene
        case Fallback(_, packet):
            kind, scene = SceneKind.FALLBACK, fallback(len(packet.sources))
        case _:
            return None
    return LeasedScene(revision, kind, scene, as_of, now, now + lease)
