"""The profiles that are in trouble, each with the cause and the run that shows it."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, exists, func, or_, select

from teddy.contracts.runs import Category, Fault, Job, Reason, RunItem, Waiting
from teddy.contracts.status import Attention, Wait
from teddy.db.database import Transaction
from teddy.profiles import profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs.rules import descriptions, waits
from teddy.status import backlog, evidence, feeds
from teddy.status import history as projected
from teddy.status.tables import history

LASTS = timedelta(days=2)
"""For how long a failed run counts as trouble, if no later run shows that it is over."""

_EVERY_ONE = 1_000_000
_AMISS = (Category.FAILED, Category.TIMED_OUT, Category.FALLBACK)
_DAMAGE = (Reason.NO_VALID_RECEIPT, Reason.UNKNOWN)
_OF_THE_CHANNEL = (Reason.DELIVERY_FAILED, Reason.DELIVERY_REJECTED, Reason.DELIVERY_UNCONFIRMED)
_ARRIVED = (Reason.DELIVERED, Reason.SENT)
_WRITTEN = (Reason.AWAITING_SEND, Reason.DELIVERY_CONFIRMATION_PENDING)
_WELL_ANSWERED = (
    *_ARRIVED,
    *_OF_THE_CHANNEL,
    Reason.MODEL_SILENT,
    Reason.REHEARSED,
    Reason.ALREADY_RAISED,
    Reason.SUBJECT_DECLINED,
)
_NOT_THE_PROFILES = (
    Reason.EXECUTION_CANCELLED,
    Reason.RESOLVED_BY_OPERATOR,
    Reason.WORKER_STOPPED,
    Reason.SLOT_MISSED,
    Reason.MODEL_UNAVAILABLE,
)
"""A person's own doing, or an outage, which is named once for everyone."""
_BLAMED = and_(*(~history.c.item.contains(f'"fault":"{each}"') for each in Fault if each.blameless))

_LATER = history.alias("later")


class Trouble(NamedTuple):
    profile: str
    run_id: str | None = None
    wait: Wait | None = None
    """Without one, the run itself says what is wrong."""


def of_everyone(
    tx: Transaction, patience: timedelta, now: datetime, *, has_model: bool
) -> list[Trouble]:
    """The most pressing first."""
    stuck = backlog.stuck(tx, _EVERY_ONE)
    held = [Trouble(name, run_id, waits.wait(reason)) for name, reason, run_id in stuck]
    unread = [
        Trouble(profiles.name_of(tx, id), wait=wait)
        for id, wait in feeds.waiting(tx, patience, now)
    ]
    exhausted = {name for name, reason, _ in stuck if reason is Waiting.RETRIES_EXHAUSTED}
    failed = [
        Trouble(name, run_id)
        for name, job, run_id in _unmended(tx, now)
        if not (job == Job.AMBIENT and name in exhausted)
    ]
    for_a_model = profile_rows.c.dreaming_due_at.is_not(None) & ~profile_rows.c.embedded_writer
    names = [] if has_model else tx.scalars(select(profile_rows.c.name).where(for_a_model))
    mute = [Trouble(name, wait=waits.wait(Reason.MODEL_NOT_CONFIGURED)) for name in sorted(names)]
    return [*held, *unread, *failed, *mute]


def of_profile(tx: Transaction, profile_id: int, now: datetime) -> list[Trouble]:
    """Its failed runs. What it is held by, it waits for, and status says that already."""
    found = _unmended(tx, now, history.c.profile_id == profile_id)
    return [Trouble(name, run_id) for name, _, run_id in found]


def explained(tx: Transaction, troubles: Sequence[Trouble]) -> list[Attention]:
    ids = [each.run_id for each in troubles if each.run_id]
    runs = {run.run_id: run for run in evidence.items(tx, ids)}
    found = (_explained(tx, each, runs.get(each.run_id or "")) for each in troubles)
    return list(filter(None, found))


def _explained(tx: Transaction, trouble: Trouble, run: RunItem | None) -> Attention | None:
    name, run_id, wait = trouble
    if wait and wait.reason is Waiting.RETRIES_EXHAUSTED:
        latest = projected.page(tx, profiles.get(tx, name).id, 1, job=Job.AMBIENT)
        if run := next(iter(latest.values()), None):
            run_id, meaning = run.run_id, f"{wait.meaning} {descriptions.of_run(run).sentence}"
            wait = wait.model_copy(update={"meaning": meaning})
    elif run and (wait is None or wait.reason is run.reason):
        sentence, advice = descriptions.of_run(run)
        wait = Wait(reason=run.reason, meaning=sentence, advice=advice)
    if wait is None:
        return None
    return Attention(
        profile=name,
        run_id=run_id,
        job=run.job if run else None,
        at=run.queued_at if run else None,
        retry_at=run.retry_at if run else None,
        **wait.model_dump(include={"reason", "meaning", "advice"}),
    )


def _unmended(
    tx: Transaction, now: datetime, *whose: ColumnElement[bool]
) -> Iterator[tuple[str, str, str]]:
    """Of each profile and job, the latest run with each kind of trouble: name, job and run."""
    reason, later = history.c.reason, _LATER.c
    recent = and_(history.c.category.in_(_AMISS), history.c.at > now - LASTS)
    damaged = and_(history.c.category == Category.UNRESOLVED, reason.in_(_DAMAGE))
    on_its_way = and_(later.category == Category.PENDING, later.reason.in_(_WRITTEN))
    went_well = or_(
        later.category == Category.PUBLISHED, later.reason.in_(_WELL_ANSWERED), on_its_way
    )
    dreaming = select(profile_rows.c.id).where(profile_rows.c.dreaming_due_at.is_not(None))
    of_a_channel = reason.in_(_OF_THE_CHANNEL) & history.c.profile_id.in_(dreaming)
    for trouble, mending in (
        (damaged, None),
        (recent & of_a_channel, later.reason.in_(_ARRIVED + _OF_THE_CHANNEL)),
        (
            recent & reason.not_in(_OF_THE_CHANNEL + _NOT_THE_PROFILES) & _BLAMED,
            went_well & (later.job == history.c.job),
        ),
    ):
        query = select(*history.c["profile_id", "job", "run_id", "at"]).where(trouble, *whose)
        if mending is not None:
            since = and_(later.profile_id == history.c.profile_id, later.at > history.c.at)
            query = query.where(~exists().where(since, mending))
        # Or SQLite reads a profile's whole history, in order to save sorting these few rows.
        found = query.cte().prefix_with("MATERIALIZED").c
        alike, newest_first = (found.profile_id, found.job), (found.at.desc(), found.run_id.desc())
        rank = func.row_number().over(partition_by=alike, order_by=newest_first).label("rank")
        runs = select(*found, rank).subquery()
        latest = select(profile_rows.c.name, runs.c.job, runs.c.run_id).where(runs.c.rank == 1)
        latest = latest.join_from(runs, profile_rows, profile_rows.c.id == runs.c.profile_id)
        for row in tx.execute(latest.order_by(runs.c.at.desc(), profile_rows.c.name)):
            yield row.name, row.job, row.run_id
