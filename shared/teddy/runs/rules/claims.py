"""What becomes of a claim on some sources. The first finding that applies decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import ValidationError

from teddy.contracts.ambient import Packet, Source
from teddy.contracts.runs import Job, Reason
from teddy.contracts.values import Mark, digest_of_canonical
from teddy.runs.rules.ledger import ENDED_BADLY, Execution


@dataclass(frozen=True, slots=True)
class Batch:
    run_id: str
    profile_id: int
    packet: str | None
    packet_digest: str
    newest: Mark
    claimed_at: datetime
    lifetime: timedelta
    job: Job = Job.AMBIENT

    def expired(self, now: datetime) -> bool:
        return now - self.claimed_at >= self.lifetime


@dataclass(frozen=True, slots=True)
class StoredSource:
    source: Source
    profile_id: int
    claimed_by: str | None
    consumed: bool


@dataclass(frozen=True, slots=True)
class Wait:
    """The execution is live. The reaper ends it at its deadline."""


@dataclass(frozen=True, slots=True)
class Uncertain:
    """Nothing may change until the ledger makes sense, or an operator decides."""


@dataclass(frozen=True, slots=True)
class Release:
    cause: Reason


@dataclass(frozen=True, slots=True)
class Fallback:
    """The sources are verified, but no answer may be used."""

    cause: Reason
    packet: Packet


@dataclass(frozen=True, slots=True)
class ReadAnswer:
    """The only verdict under which the answer is loaded."""

    packet: Packet


def judge(
    batch: Batch,
    execution: Execution | None,
    packet: Packet | None,
    sources: Mapping[str, StoredSource],
    now: datetime,
) -> Wait | Uncertain | Release | Fallback | ReadAnswer:
    """`packet` is the verified one; `sources` has all that it names or the batch holds."""
    if execution is not None and not execution.makes_sense:
        return Uncertain()
    if execution is None:
        return Release(Reason.EXECUTION_MISSING)
    if (execution.job, execution.profile_id) != (batch.job, batch.profile_id):
        return Release(Reason.EXECUTION_JOB_MISMATCH)
    if batch.claimed_at > now:
        return Release(Reason.CLAIM_FUTURE_DATED)
    if execution.finished_at is None:
        return Wait()
    if execution.state in ENDED_BADLY:
        return Release(ENDED_BADLY[execution.state])
    if not batch.claimed_at <= execution.finished_at <= now:
        return Release(Reason.COMPLETION_TIME_INVALID)
    if packet is None:
        return Release(Reason.PACKET_CORRUPT)
    if cause := _fault_in_sources(batch, packet, sources):
        return Release(cause)
    if batch.expired(now):
        return Fallback(Reason.CLAIM_EXPIRED_RECOVERED, packet)
    return ReadAnswer(packet)


def verified_packet(batch: Batch) -> Packet | None:
    if batch.packet is None or digest_of_canonical(batch.packet) != batch.packet_digest:
        return None
    try:
        packet = Packet.model_validate_json(batch.packet)
    except ValidationError:
        return None
    intact = packet.canonical() == batch.packet and packet.execution_id == batch.run_id
    return packet if intact else None


def _fault_in_sources(
    batch: Batch, packet: Packet, sources: Mapping[str, StoredSource]
) -> Reason | None:
    for source in packet.sources:
        stored = sources.get(source.id)
        if stored is None:
            return Reason.SOURCE_MISSING
        if stored.consumed:
            return Reason.SOURCE_CONSUMED
        if stored.claimed_by not in (None, batch.run_id):
            return Reason.SOURCE_CLAIMED
        if (stored.source, stored.profile_id) != (source, batch.profile_id):
            return Reason.SOURCE_MISMATCH
    held = [id for id, stored in sources.items() if stored.claimed_by == batch.run_id]
    return None if sorted(held) == sorted(packet.source_ids) else Reason.SOURCE_MISMATCH
