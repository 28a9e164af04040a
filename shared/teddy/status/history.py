"""Reading the history. Each query follows an index, so none grows with the number of runs."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Row, Select, func, literal, select, tuple_

from teddy.contracts.runs import Category, Job, Reason, RunItem
from teddy.contracts.status import Tally, Tick
from teddy.contracts.values import LONG_AGO
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles
from teddy.runs import jobs
from teddy.status.tables import history, tallies

HOUR = timedelta(hours=1)

_TICK = select(history.c.run_id, history.c.at, history.c.job, history.c.category, history.c.reason)


class Place(NamedTuple):
    """In the order of the history."""

    at: datetime
    run_id: str


def hour_of(moment: datetime) -> int:
    return (moment - LONG_AGO) // HOUR


def page(
    tx: Transaction,
    profile_id: int,
    limit: int,
    before: Place | None = None,
    job: Job | None = None,
    category: Category | None = None,
) -> dict[Place, RunItem]:
    query = select(history).where(history.c.profile_id == profile_id)
    if before:
        place = tuple_(literal(before.at, history.c.at.type), literal(before.run_id))
        query = query.where(tuple_(history.c.at, history.c.run_id) < place)
    query = query.where(history.c.job == job if job else _in_foreground())
    if category:
        query = query.where(history.c.category == category)
    return {Place(row.at, row.run_id): _item(row) for row in tx.execute(_newest(query, limit))}


def ticks(
    tx: Transaction, profile_id: int, since: datetime, until: datetime, limit: int
) -> list[Tick]:
    """Newest first."""
    query = _TICK.where(history.c.profile_id == profile_id, history.c.at.between(since, until))
    return [
        Tick(**row._asdict()) for row in tx.execute(_newest(query.where(_in_foreground()), limit))
    ]


def of_everyone(
    tx: Transaction, since: datetime, limit: int, skipped: int, **alike: str
) -> list[tuple[str, RunItem]]:
    """Newest first, each with its profile's name. `alike` holds a category at least."""
    query = select(history, profiles.c.name).filter_by(**alike).where(history.c.at >= since)
    query = query.join(profiles, profiles.c.id == history.c.profile_id)
    return [(row.name, _item(row)) for row in tx.execute(_newest(query, limit).offset(skipped))]


def counts(tx: Transaction, from_hour: int | None = None) -> list[Tally]:
    """The commonest first."""
    alike, runs = (tallies.c.job, tallies.c.category, tallies.c.reason), func.sum(tallies.c.runs)
    query = select(*alike, runs.label("runs")).group_by(*alike).order_by(runs.desc(), *alike)
    if from_hour is not None:
        query = query.where(tallies.c.hour >= from_hour)
    return [Tally(**row._asdict()) for row in tx.execute(query)]


def _in_foreground() -> ColumnElement[bool]:
    return history.c.job.not_in(jobs.in_background())


def _newest(query: Select[*tuple[Any, ...]], limit: int) -> Select[*tuple[Any, ...]]:
    return query.order_by(history.c.at.desc(), history.c.run_id.desc()).limit(limit)


def _item(row: Row[*tuple[Any, ...]]) -> RunItem:
    """A damaged row reads as unknown until the audit has written it again."""
    try:
        # A newer release may be writing rows already, with fields that this one does not know.
        return RunItem.model_validate_json(row.item, extra="ignore")
    except ValidationError:
        return RunItem(
            run_id=row.run_id,
            job=row.job,
            category=Category.UNRESOLVED,
            reason=Reason.UNKNOWN,
            queued_at=row.at,
        )
