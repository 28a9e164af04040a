"""Batches, their claims, and their scenes."""

from collections.abc import Iterator
from datetime import timedelta

from pydantic import ValidationError
from sqlalchemy import exists, select, tuple_

from teddy.ambient.batches import OPEN, open_of
from teddy.ambient.tables import batches, scenes
from teddy.contracts.findings import Finding, Problem
from teddy.contracts.runs import Job, Reason
from teddy.contracts.scene import Scene, SceneKind
from teddy.contracts.values import LONG_AGO, digest_of_canonical
from teddy.conversations import sources as stored_sources
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow, each, finding, pages, wherever
from teddy.profiles.tables import profiles
from teddy.runs.rules.claims import StoredSource, verified_packet
from teddy.runs.tables import executions

_EARNS = {
    Reason.IMPORTED: SceneKind.PROPOSAL,
    Reason.CLAIM_EXPIRED_RECOVERED: SceneKind.FALLBACK,
    Reason.INVALID_COMPLETED_OUTPUT: SceneKind.FALLBACK,
}


def findings(tx: Transaction) -> Iterator[Finding]:
    yield from _batches(tx)
    yield from _claims(tx)
    yield from _sources(tx)
    yield from _scenes(tx)


def _batches(tx: Transaction) -> Iterator[Finding]:
    """What the heartbeat has found already, and closed a batch for, is not found again."""
    executed = exists().where(
        executions.c.id == batches.c.run_id,
        executions.c.profile_id == batches.c.profile_id,
        executions.c.job == Job.AMBIENT,
    )
    believed = OPEN | batches.c.cause.in_(_EARNS)
    yield from wherever(tx, Problem.EXECUTION_MISSING, batches, believed, ~executed)
    uncertain = batches.c.uncertain_since.is_not(None)
    yield from wherever(tx, Problem.BATCH_UNCERTAIN, batches, OPEN, uncertain)

    for row in each(tx, select(batches).where(~OPEN)):
        if Reason.UNKNOWN in (Reason(row.cause), Reason(row.reason)):
            yield finding(Problem.BATCH_INVALID, batches, row.profile_id, row.run_id)
        if (
            row.cause in _EARNS
            and row.packet is not None
            and digest_of_canonical(row.packet) != row.packet_digest
        ):
            yield finding(Problem.PACKET_CORRUPT, batches, row.profile_id, row.run_id)


def _claims(tx: Transaction) -> Iterator[Finding]:
    for page in pages(tx, select(batches.c.profile_id).where(OPEN)):
        open_batches = open_of(tx, [row.profile_id for row in page])
        held = stored_sources.get(tx, (), held_by=[batch.run_id for batch in open_batches])
        for batch in open_batches:
            if (packet := verified_packet(batch)) is None:
                yield finding(Problem.PACKET_CORRUPT, batches, batch.profile_id, batch.run_id)
            elif {each for each in held.values() if each.claimed_by == batch.run_id} != {
                StoredSource(source, batch.profile_id, batch.run_id, consumed=False)
                for source in packet.sources
            }:
                yield finding(Problem.CLAIM_BROKEN, batches, batch.profile_id, batch.run_id)


def _sources(tx: Transaction) -> Iterator[Finding]:
    own = batches.c.profile_id == sources.c.profile_id
    held = exists().where(batches.c.run_id == sources.c.claimed_by, own, OPEN)
    yield from wherever(
        tx, Problem.SOURCE_STRANDED, sources, sources.c.claimed_by.is_not(None), ~held
    )

    imported = own & batches.c.cause.is_not_distinct_from(Reason.IMPORTED)
    by_no_import = exists().where(batches.c.run_id == sources.c.consumed_by, ~imported)
    past_watermark = exists().where(
        profiles.c.id == sources.c.profile_id,
        ~sources.c.passed_over,
        tuple_(profiles.c.watermark_at, profiles.c.watermark_id)
        < tuple_(sources.c.completed_at, sources.c.id),
    )
    consumed = sources.c.consumed_by.is_not(None)
    yield from wherever(
        tx, Problem.SOURCE_WRONGLY_CONSUMED, sources, consumed, by_no_import | past_watermark
    )


def _scenes(tx: Transaction) -> Iterator[Finding]:
    """`forget` alone may take a scene from a batch that earned one."""
    # It takes the packet too, which tells more than the times do if the clock has been put back.
    untouched = batches.c.packet.is_not(None) | (profiles.c.forgotten_until == LONG_AGO)
    remembered = exists().where(profiles.c.id == batches.c.profile_id, untouched)
    published = exists().where(scenes.c.run_id == batches.c.run_id)
    earned = batches.c.cause.in_(_EARNS)
    yield from wherever(tx, Problem.SCENE_MISSING, batches, earned, remembered, ~published)

    query = (
        select(scenes, *batches.c["cause", "claimed_at", "lifetime_seconds"])
        .add_columns(profiles.c.scene_revision)
        .join_from(scenes, batches)
        .join(profiles, profiles.c.id == scenes.c.profile_id)
    )
    for row in each(tx, query):
        if not _earned(row):
            yield finding(Problem.SCENE_UNEARNED, scenes, row.profile_id, row.run_id)
        if not _well_formed(row):
            yield finding(Problem.SCENE_INVALID, scenes, row.profile_id, row.run_id)


def _earned(row: AnyRow) -> bool:
    in_time = row.published_at - row.claimed_at < timedelta(seconds=row.lifetime_seconds)
    kind = _EARNS.get(row.cause)
    return kind is not None and kind.value == row.kind and (in_time or kind is SceneKind.FALLBACK)


def _well_formed(row: AnyRow) -> bool:
    try:
        Scene.model_validate_json(row.scene)
    except ValidationError:
        return False
    return bool(0 < row.revision <= row.scene_revision)
