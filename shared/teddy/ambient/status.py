"""What status says of Ambient."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Select, func, select

from teddy.ambient.batches import OPEN
from teddy.ambient.tables import batches, scenes
from teddy.contracts.runs import Reason, Waiting
from teddy.contracts.status import AmbientStatus
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.profiles.tables import EXHAUSTED, profiles
from teddy.runs.definition import Present, Stuck
from teddy.runs.rules.records import BatchSummary, Records
from teddy.runs.rules.waits import wait
from teddy.runs.tables import executions
from teddy.status.backlog import earliest

_UNCERTAIN = OPEN & batches.c.uncertain_since.is_not(None)
_BATCH = select(
    *(column for column in batches.c if column is not batches.c.packet),
    batches.c.packet.is_not(None).label("has_packet"),
)


def section(tx: Transaction, present: Present) -> AmbientStatus:
    profile = present.profile
    waiting, passed_over = sources.tally(tx, profile.id)
    reason, until = profile.cadence.wait(profile.settings.ambient.min_interval, present.now)
    between_runs = wait(reason, None if reason is Waiting.DUE else until)
    if waiting and present.spent_until:
        between_runs = wait(Reason.BUDGET_SPENT, present.spent_until)
    return AmbientStatus(
        waiting=present.on_run or between_runs,
        last_run=present.last_run,
        sources_waiting=waiting,
        sources_passed_over=passed_over,
    )


def records(tx: Transaction, run_ids: Collection[str]) -> dict[str, Records]:
    # Not joined: a plan that was made while there were few scenes would read all for each run.
    drawn = set(tx.scalars(select(scenes.c.run_id).where(tx.among(scenes.c.run_id, run_ids))))
    return {
        row.run_id: Records(
            _summary(row), row.profile_id, bool(row.has_packet), row.run_id in drawn
        )
        for row in tx.execute(_BATCH.where(tx.among(batches.c.run_id, run_ids)))
    }


def unsettled_since(now: datetime) -> Select[datetime]:
    ended_at = select(executions.c.finished_at).where(executions.c.id == batches.c.run_id)
    unsettled = select(earliest(ended_at.scalar_subquery(), now)).select_from(batches)
    return unsettled.where(OPEN, batches.c.uncertain_since.is_(None))


def held(tx: Transaction) -> int:
    return tx.execute(select(func.count()).where(_UNCERTAIN)).scalar() or 0


def stuck(tx: Transaction, limit: int) -> Iterator[Stuck]:
    name = profiles.c.name
    uncertain = select(name, batches.c.run_id).join_from(batches, profiles).where(_UNCERTAIN)
    for row in sorted(tx.execute(uncertain.limit(limit))):
        yield row.name, Reason.LEDGER_UNCERTAIN, row.run_id
    for each in tx.scalars(select(name).where(EXHAUSTED).order_by(name).limit(limit)):
        yield each, Waiting.RETRIES_EXHAUSTED, None


def _summary(row: Row[*tuple[Any, ...]]) -> BatchSummary:
    return BatchSummary(
        claimed_at=row.claimed_at,
        closed_at=row.closed_at,
        uncertain=row.uncertain_since is not None,
        cause=row.cause and Reason(row.cause),
        reason=row.reason and Reason(row.reason),
        source_count=int(row.source_count),
        passed_over=int(row.passed_over),
        lore_count=int(row.lore_count),
    )
