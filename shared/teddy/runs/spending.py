"""Tokens that the chat model has used, and the budgets that limit them.

A call is charged the most that it may cost in the transaction that permits it, and its true cost
when it ends. So no number of workers can overdraw a budget, and a lost call stays charged.
"""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sqlalchemy import ColumnElement, func, select

from teddy.contracts.runs import Job, State
from teddy.contracts.spending import Use
from teddy.db.database import Transaction
from teddy.models.budget import Budget
from teddy.models.chat import Usage
from teddy.profiles.profiles import Profile
from teddy.runs.tables import LIVE, executions, model_calls, switches
from teddy.settings import Settings

_WHILE_CALLS_END = timedelta(minutes=5)
_TOKENS = model_calls.c.prompt_tokens + model_calls.c.reply_tokens


def budget_of(settings: Settings, profile: Profile) -> int | None:
    limits = (profile.settings.daily_tokens, settings.profile_daily_tokens)
    return min((each for each in limits if each is not None), default=None)


def reserve(
    tx: Transaction, settings: Settings, profile: Profile, run_id: str, job: Job, now: datetime
) -> datetime | None:
    """Charges a call, or else says when to try again. The profile is locked."""
    if settings.daily_tokens is not None:
        tx.execute(select(switches.c.id).with_for_update())
    elif budget_of(settings, profile) is None:
        return None
    if until := spent_until(tx, settings, profile, now):
        return until
    charge(tx, profile.id, run_id, job, Usage(Budget.of(settings).most_a_call), now)
    return None


def spent_until(
    tx: Transaction, settings: Settings, profile: Profile, now: datetime
) -> datetime | None:
    """None while there is room for one more call. The installation's day is UTC's."""
    own = (
        budget_of(settings, profile),
        profile.settings.zone,
        [model_calls.c.profile_id == profile.id],
    )
    ends = [
        _spent_until(tx, settings, limit, zone, whose, now)
        for limit, zone, whose in (own, (settings.daily_tokens, UTC, []))
        if limit is not None
    ]
    return max(filter(None, ends), default=None)


def charge(
    tx: Transaction, profile_id: int, run_id: str, job: Job, usage: Usage, now: datetime
) -> None:
    row = {"run_id": run_id, "profile_id": profile_id, "job": job, "at": now}
    tx.upsert_all(model_calls, [row | usage._asdict()])


def settle(tx: Transaction, usage: Mapping[str, Usage]) -> None:
    """By run. A run that is gone, with its profile, is left out."""
    if usage:
        at = func.coalesce(executions.c.started_at, executions.c.queued_at)
        known = select(*executions.c["id", "profile_id", "job"], at)
        runs = tx.execute(known.where(tx.among(executions.c.id, usage)))
        rows = [
            {"run_id": id, "profile_id": owner, "job": job, "at": at, **usage[id]._asdict()}
            for id, owner, job, at in runs
        ]
        tx.upsert_all(model_calls, rows)


def by_day(tx: Transaction, profile: Profile, days: int, now: datetime) -> list[Use]:
    zone = profile.settings.zone
    recent = model_calls.c.at >= _midnight(now, zone, 1 - days)
    alike = defaultdict[tuple[date, str], list[Usage]](list)
    for row in tx.execute(
        select(model_calls).where(model_calls.c.profile_id == profile.id, recent, _TOKENS > 0)
    ):
        alike[profile.today(row.at), row.job].append(Usage(row.prompt_tokens, row.reply_tokens))
    return [
        Use(
            day=day,
            job=Job(job),
            calls=len(calls),
            prompt_tokens=sum(each.prompt_tokens for each in calls),
            reply_tokens=sum(each.reply_tokens for each in calls),
        )
        for (day, job), calls in sorted(alike.items(), reverse=True)
    ]


def _spent_until(
    tx: Transaction,
    settings: Settings,
    limit: int,
    zone: tzinfo,
    whose: list[ColumnElement[bool]],
    now: datetime,
) -> datetime | None:
    tomorrow, room = _midnight(now, zone, 1), limit - Budget.of(settings).most_a_call
    today = select(func.coalesce(func.sum(_TOKENS), 0)).where(*whose)
    today = today.where(model_calls.c.at >= _midnight(now, zone, 0), model_calls.c.at < tomorrow)
    if tx.execute(today).scalar_one() <= room:
        return None
    running = select(executions.c.id).where(LIVE, executions.c.state == State.RUNNING)
    for_good = tx.execute(today.where(model_calls.c.run_id.not_in(running))).scalar_one()
    return tomorrow if for_good > room else min(tomorrow, now + _WHILE_CALLS_END)


def _midnight(now: datetime, zone: tzinfo, days_on: int) -> datetime:
    day = now.astimezone(zone).date() + timedelta(days=days_on)
    return datetime.combine(day, time(), zone).astimezone(UTC)
