"""Batches: a claim on some sources, from the start of a run to the heartbeat's verdict."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select, update

from teddy.ambient.tables import batches
from teddy.contracts.ambient import Packet
from teddy.contracts.runs import Reason
from teddy.contracts.values import Mark, digest_of_canonical
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.runs import changes
from teddy.runs.rules.claims import Batch

OPEN = batches.c.closed_at.is_(None)


class Claim(NamedTuple):
    profile_id: int
    packet: Packet
    passed_over: int


class Closing(NamedTuple):
    cause: Reason
    reason: Reason
    lore_count: int = 0


def open_all(tx: Transaction, claims: Sequence[Claim], lifetime: timedelta, now: datetime) -> None:
    rows = []
    for profile_id, packet, passed_over in claims:
        text, newest = packet.canonical(), sources.mark(packet.sources[-1])
        rows.append(
            {
                "run_id": packet.execution_id,
                "profile_id": profile_id,
                "packet": text,
                "packet_digest": digest_of_canonical(text),
                "newest_at": newest.at,
                "newest_id": newest.id,
                "source_count": len(packet.sources),
                "passed_over": passed_over,
                "claimed_at": now,
                "lifetime_seconds": lifetime.total_seconds(),
            }
        )
    tx.insert_all(batches, rows)
    sources.claim(tx, {claim.packet.execution_id: claim.packet.sources for claim in claims})


def open_runs(tx: Transaction, profile_ids: Collection[int]) -> dict[int, str]:
    query = select(batches.c.profile_id, batches.c.run_id)
    rows = tx.execute(query.where(OPEN, tx.among(batches.c.profile_id, profile_ids)))
    return {row.profile_id: row.run_id for row in rows}


def open_of(tx: Transaction, profile_ids: Collection[int]) -> list[Batch]:
    return [
        Batch(
            run_id=row.run_id,
            profile_id=row.profile_id,
            packet=row.packet,
            packet_digest=row.packet_digest,
            newest=Mark(row.newest_at, row.newest_id),
            claimed_at=row.claimed_at,
            lifetime=timedelta(seconds=row.lifetime_seconds),
        )
        for row in tx.execute(
            select(batches).where(OPEN, tx.among(batches.c.profile_id, profile_ids))
        )
    ]


def owners(tx: Transaction, run_ids: Collection[str]) -> list[int]:
    """The profiles of those of these batches that are still open."""
    return tx.scalars(select(batches.c.profile_id).where(OPEN, tx.among(batches.c.run_id, run_ids)))


def close(tx: Transaction, closings: Mapping[str, Closing], now: datetime) -> None:
    """Closes the batches, and consumes or releases their sources. The profiles are locked."""
    rows = {run: {**closing._asdict(), "closed_at": now} for run, closing in closings.items()}
    tx.update_all(batches, rows)
    imported = {run for run, closing in closings.items() if closing.cause is Reason.IMPORTED}
    sources.consume(tx, imported)
    sources.release(tx, closings.keys() - imported)
    changes.note(tx, closings, now)


def mark_uncertain(tx: Transaction, profile_id: int) -> None:
    """Recorded apart from the work that rolled back. Every sweep tries the batch again."""
    now = tx.now()
    unmarked = (OPEN, batches.c.profile_id == profile_id, batches.c.uncertain_since.is_(None))
    marking = update(batches).where(*unmarked)
    marking = marking.values(uncertain_since=now, cause=Reason.LEDGER_UNCERTAIN)
    changes.note(tx, tx.scalars(marking.returning(batches.c.run_id)), now)


def uncertain_run(tx: Transaction, profile_id: int) -> str | None:
    marked = (OPEN, batches.c.profile_id == profile_id, batches.c.uncertain_since.is_not(None))
    return tx.execute(select(batches.c.run_id).where(*marked)).scalar()
