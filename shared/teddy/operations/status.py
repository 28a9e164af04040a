"""What became of runs, and what Teddy is waiting for. Nothing here holds anyone's text."""

import re
from collections import Counter
from datetime import datetime, time, timedelta
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

from teddy.ambient import scenes
from teddy.contracts.runs import Category, Job, Reason, RunItem, shown_id
from teddy.contracts.status import (
    Attention,
    Day,
    Explanation,
    Fleet,
    HistoryPage,
    JobStatus,
    Outage,
    ProfileStatus,
    Projection,
    SceneStatus,
    ServiceHealth,
    Tally,
    Week,
)
from teddy.contracts.values import LONG_AGO
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.operations import runs
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runs import changes, jobs, last_active, ledger, spending, switches
from teddy.runs.definition import JobDefinition, Present
from teddy.runs.rules import descriptions, waits
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy.status import attention, backlog, evidence, feeds
from teddy.status import history as projected
from teddy.status.history import HOUR, Place, hour_of
from teddy.status.rules import outages, outcome
from teddy.status.rules.timeline import timeline

PAGE_SIZE = 50
LONGEST_PAGE = 200

_BEHIND_AFTER = timedelta(seconds=5)
_MOST_TICKS = 2_500
"""More than a week holds at the default interval."""
_MOST_TROUBLES = 250
_HOURS_COUNTED = 24
_MICROSECOND = timedelta(microseconds=1)
_CURSOR = re.compile(r"(-?[0-9]{1,18})_([0-9a-z]{1,64})")


def profile_status(runtime: Runtime, name: str) -> ProfileStatus:
    """The waits are read from the ledger, so they are current even while the history is behind."""
    settings = runtime.settings
    with runtime.db.read() as tx:
        profile, now = profiles.get(tx, name), tx.now()
        scene = scenes.views(tx, [profile.id], now)[profile.id]
        followed = feeds.of_profile(tx, profile.id, _patience(settings), now)
        return ProfileStatus(
            profile=profile.name,
            timezone=profile.settings.zone.key,
            now=now,
            scene=SceneStatus(state=scene.state, kind=scene.kind, expires_at=scene.expires_at),
            intake=feeds.worst(followed.values()),
            feeds=followed,
            projection=_projection(tx, settings, now),
            outages=_outages(tx, settings, now),
            **_sections(tx, settings, profile, now),
        )


def history(
    runtime: Runtime,
    name: str,
    *,
    job: Job | None = None,
    category: Category | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> HistoryPage:
    if not 1 <= limit <= LONGEST_PAGE:
        raise TeddyError(f"a page holds 1 to {LONGEST_PAGE} runs")
    before = _place(cursor) if cursor else None
    with runtime.db.read() as tx:
        found = projected.page(tx, profiles.get(tx, name).id, limit + 1, before, job, category)
        return HistoryPage(
            items=list(found.values())[:limit],
            next=_cursor(list(found)[limit - 1]) if len(found) > limit else None,
            projection=_projection(tx, runtime.settings, tx.now()),
        )


def week(runtime: Runtime, name: str, zone: ZoneInfo | None = None) -> Week:
    """By default in the profile's own zone."""
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        zone = zone or profile.settings.zone
        first = tx.now().astimezone(zone).date() - timedelta(days=6)
        since = datetime.combine(first, time(), zone)
        ticks = projected.ticks(tx, profile.id, since, since + timedelta(days=7), _MOST_TICKS)
    days = []
    for date in (first + timedelta(days=passed) for passed in range(7)):
        of_day = [tick for tick in reversed(ticks) if tick.at.astimezone(zone).date() == date]
        days.append(Day(date=date, runs=of_day, counts=Counter(each.category for each in of_day)))
    return Week(timezone=zone.key, days=days, complete=len(ticks) < _MOST_TICKS)


def explain(runtime: Runtime, name: str | None, run_id: str) -> Explanation:
    """A run of the named profile, or of any. Its receipts are verified anew."""
    with runtime.db.read() as tx:
        found = runs.find(tx, name, run_id)
        owner = profiles.name_of(tx, found.profile_id)
    run = outcome.item(found)
    sentence, advice = descriptions.of_run(run)
    return Explanation(
        profile=owner, run=run, meaning=sentence, advice=advice, timeline=timeline(run, found)
    )


def troubles(runtime: Runtime, name: str) -> list[Attention]:
    """The profile's recent failures that no later run has shown to be over."""
    with runtime.db.read() as tx:
        found = attention.of_profile(tx, profiles.get(tx, name).id, tx.now())
        return attention.explained(tx, found)


def counted_runs(
    runtime: Runtime,
    category: Category,
    job: Job | None,
    reason: Reason | None,
    limit: int,
    skipped: int = 0,
) -> list[tuple[str, RunItem]]:
    """The runs behind one of the fleet's counts, newest first, each with its profile's name."""
    alike = {"category": category, "job": job, "reason": reason}
    with runtime.db.read() as tx:
        since = LONG_AGO + (hour_of(tx.now()) - _HOURS_COUNTED) * HOUR
        chosen = {key: value for key, value in alike.items() if value}
        return projected.of_everyone(tx, since, limit, skipped, **chosen)


def fleet(runtime: Runtime, limit: int = _MOST_TROUBLES, skipped: int = 0) -> Fleet:
    """`limit` and `skipped` page through what needs attention."""
    with runtime.db.read() as tx:
        now, breaker, paused_until = tx.now(), switches.breaker(tx), switches.paused_until(tx)
        first_hour = hour_of(now) - _HOURS_COUNTED
        reasons, categories = projected.counts(tx, first_hour), Counter[Category]()
        for tally in reasons:
            categories[tally.category] += tally.runs
        has_model = runtime.settings.model_url is not None
        troubled = attention.of_everyone(tx, _patience(runtime.settings), now, has_model=has_model)
        waiting = ((e.run_id, e.wait) for e in troubled if e.run_id and e.wait)
        undecided = sorted(id for id, w in waiting if w.resolvable and w.reason != "awaiting_send")
        return Fleet(
            now=now,
            since=LONG_AGO + first_hour * HOUR,
            categories=dict(categories.most_common()),
            reasons=reasons,
            backlog=backlog.measure(tx, now),
            services=_services(tx, runtime.settings, now),
            breaker_opened_at=breaker.opened_at if breaker else None,
            paused_until=paused_until if paused_until > now else None,
            integrity_failures=backlog.integrity_failures(tx),
            to_decide=len(undecided),
            undecided_since=next((e.queued_at for e in evidence.items(tx, undecided[:1])), None),
            attention=attention.explained(tx, troubled[skipped : skipped + limit]),
            attention_total=len(troubled),
            outages=_outages(tx, runtime.settings, now),
            projection=_projection(tx, runtime.settings, now),
        )


def totals(runtime: Runtime) -> list[Tally]:
    """The whole history, counted."""
    with runtime.db.read() as tx:
        return projected.counts(tx)


def _sections(
    tx: Transaction, settings: Settings, profile: Profile, now: datetime
) -> dict[str, Any]:
    breaker = switches.breaker(tx) if settings.model_url else None
    spent_until = spending.spent_until(tx, settings, profile, now) if settings.model_url else None
    claims = {job.name: job.open_claims(tx, profile.id) for job in jobs.every()}
    open_runs = evidence.items(tx, [*chain(*claims.values()), *ledger.live_ids(tx, profile.id)])

    def section(job: JobDefinition) -> JobStatus:
        needs_endpoint = job.needs_endpoint(settings, profile)
        probe_at = breaker.probe_at if breaker and needs_endpoint else None
        own = (run for run in open_runs if run.job is job.name or run.run_id in claims[job.name])
        on_run = next((waits.on_run(run, probe_at) for run in own), None)
        last_run = next(iter(projected.page(tx, profile.id, 1, job=job.name).values()), None)
        spent = spent_until if needs_endpoint else None
        return job.status(tx, Present(settings, profile, now, on_run, last_run, probe_at, spent))

    return {job.name.value: section(job) for job in jobs.every()}


def _projection(tx: Transaction, settings: Settings, now: datetime) -> Projection:
    lag = max(now - (changes.oldest(tx) or now), timedelta())
    worker = _health(Service.STATUS, last_active.latest(tx).get(Service.STATUS), settings, now)
    return Projection(
        behind=lag > _BEHIND_AFTER or (worker.swept_at is not None and not worker.healthy),
        lag_seconds=lag.total_seconds(),
        swept_at=worker.swept_at,
    )


def _health(
    service: Service, swept_at: datetime | None, settings: Settings, now: datetime
) -> ServiceHealth:
    healthy = swept_at is not None and abs(now - swept_at) <= _patience(settings)
    return ServiceHealth(service=service, swept_at=swept_at, healthy=healthy)


def _patience(settings: Settings) -> timedelta:
    """How long a service may go without finishing a sweep."""
    return max(3 * settings.sweep_interval, timedelta(seconds=15))


def _services(tx: Transaction, settings: Settings, now: datetime) -> list[ServiceHealth]:
    swept = last_active.latest(tx)
    return [_health(each, swept.get(each), settings, now) for each in Service]


def _outages(tx: Transaction, settings: Settings, now: datetime) -> list[Outage]:
    breaker = switches.breaker(tx) if settings.model_url else None
    untaken_since = None if breaker else backlog.untaken_since(tx, now)
    found = [*outages.of_services(_services(tx, settings, now), untaken_since, now)]
    return [*found, outages.of_model(breaker.opened_at, breaker.cause)] if breaker else found


def _cursor(place: Place) -> str:
    return f"{(place.at - LONG_AGO) // _MICROSECOND}_{shown_id(place.run_id)}"


def _place(cursor: str) -> Place:
    try:
        if found := _CURSOR.fullmatch(cursor):
            return Place(LONG_AGO + int(found[1]) * _MICROSECOND, found[2])
    except OverflowError:
        pass
    raise TeddyError("the cursor is not one that a history page gave")
