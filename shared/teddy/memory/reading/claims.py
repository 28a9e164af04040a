"""A claim on exact sources, from the start of a run to the heartbeat's verdict."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update

from teddy.contracts.ambient import Packet
from teddy.contracts.runs import Job, Reason
from teddy.contracts.values import Mark, digest_of_canonical
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.memory.reading import prompt
from teddy.memory.reading.tables import readings, unread
from teddy.memory.rules.retries import MOST_FAILURES
from teddy.runs import changes, expiry
from teddy.runs.rules.claims import Batch
from teddy.runs.tables import outputs
from teddy.settings import Settings

OPEN = readings.c.closed_at.is_(None)


@dataclass(frozen=True, slots=True)
class Claim:
    batch: Batch
    by_model: bool
    source_count: int
    replaceable: Sequence[int]


def packet_of(
    tx: Transaction, run_id: str, source_ids: Collection[str], *, by_model: bool
) -> Packet | None:
    """A chat model gets a long message one part at a time."""
    found = sources.whole(tx, source_ids)
    if by_model:
        read_to = _read_to(tx, source_ids)
        found = [prompt.next_part(source, read_to[source.id])[0] for source in found]
    return Packet(execution_id=run_id, sources=tuple(found)) if found else None


def digest(packet: Packet) -> str:
    return digest_of_canonical(packet.model_dump_json())


def make(
    tx: Transaction,
    settings: Settings,
    profile_id: int,
    packet: Packet,
    replaceable: Sequence[int] | None,
    now: datetime,
) -> None:
    """`replaceable` is None for the embedded reader."""
    row = {
        "run_id": packet.execution_id,
        "profile_id": profile_id,
        "reader": "embedded" if replaceable is None else "endpoint",
        "source_count": len(packet.sources),
        "packet_digest": digest(packet),
        "entry_ids": json.dumps(replaceable or []),
        "claimed_at": now,
        "lifetime_seconds": settings.claim_lifetime.total_seconds(),
    }
    tx.insert_all(readings, [row])
    claimed = unread.c.source_id.in_([int(id) for id in packet.source_ids])
    tx.execute(update(unread).where(claimed).values(claimed_by=packet.execution_id))


def open_ids(tx: Transaction, profile_id: int, reader: str | None = None) -> list[str]:
    own = select(readings.c.run_id).where(OPEN, readings.c.profile_id == profile_id)
    return tx.scalars(own.filter_by(reader=reader) if reader else own)


def open_of(tx: Transaction, profile_ids: Collection[int]) -> list[Claim]:
    return [
        Claim(
            Batch(
                run_id=row.run_id,
                profile_id=row.profile_id,
                packet=None,
                packet_digest=row.packet_digest,
                newest=Mark(),
                claimed_at=row.claimed_at,
                lifetime=timedelta(seconds=row.lifetime_seconds),
                job=Job.MEMORY,
            ),
            by_model=row.reader == "endpoint",
            source_count=row.source_count,
            replaceable=json.loads(row.entry_ids),
        )
        for row in tx.execute(select(readings).where(OPEN, readings.c.profile_id.in_(profile_ids)))
    ]


def held(tx: Transaction, run_id: str, *, by_model: bool) -> Packet | None:
    """The sources that the run holds now."""
    ids = tx.scalars(select(unread.c.source_id).where(unread.c.claimed_by == run_id))
    return packet_of(tx, run_id, [str(id) for id in ids], by_model=by_model)


def read_before(tx: Transaction, run_id: str) -> set[str]:
    again = select(unread.c.source_id).where(unread.c.claimed_by == run_id, unread.c.again)
    return set(map(str, tx.scalars(again)))


def leave(tx: Transaction, source_ids: Collection[str]) -> None:
    """Takes these out of their claim, to be read by a later run."""
    tx.update_all(unread, {int(id): {"claimed_by": None} for id in source_ids})


def leave_unfinished(tx: Transaction, packet: Packet) -> None:
    """After a chat model's reading: a message with more parts stays unread from the next one."""
    read_to = _read_to(tx, packet.source_ids)
    for source in sources.whole(tx, packet.source_ids):
        if (end := prompt.next_part(source, read_to[source.id])[1]) < len(source.user):
            rest = {"claimed_by": None, "read_to": end, "failures": 0}
            tx.update_all(unread, {int(source.id): rest})


def _read_to(tx: Transaction, source_ids: Collection[str]) -> dict[str, int]:
    own = unread.c.source_id.in_(sources.numbers(source_ids))
    return {str(row.source_id): row.read_to for row in tx.execute(select(unread).where(own))}


def close_as_read(
    tx: Transaction, run_id: str, unreadable: Collection[str], lore_count: int, now: datetime
) -> None:
    if unreadable:
        failed = update(unread).where(unread.c.source_id.in_([int(id) for id in unreadable]))
        tx.execute(failed.values(claimed_by=None, failures=MOST_FAILURES))
    tx.execute(delete(unread).where(unread.c.claimed_by == run_id))
    _close(tx, run_id, Reason.SOURCES_READ, lore_count, now)


def release(tx: Transaction, run_id: str, reason: Reason, now: datetime, *, failed: bool) -> None:
    claimed = update(unread).where(unread.c.claimed_by == run_id)
    tx.execute(claimed.values(claimed_by=None, failures=unread.c.failures + int(failed)))
    _close(tx, run_id, reason, 0, now)


def _close(tx: Transaction, run_id: str, reason: Reason, lore_count: int, now: datetime) -> None:
    """The answer goes too, or an entry that the owner deletes would live on in it."""
    closing = {"closed_at": now, "reason": reason, "lore_count": lore_count, "packet_digest": ""}
    tx.update_all(readings, {run_id: closing})
    expiry.answers(tx, now, outputs.c.run_id == run_id)
    changes.note(tx, [run_id], now)
