"""A profile's page, a run's page, and their buttons."""

from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Form, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.profile import DEMO_PROFILE, DreamingSettings
from teddy.contracts.receipts import Decision
from teddy.contracts.runs import Job, Reason
from teddy.contracts.values import PositiveDuration
from teddy.errors import Conflict
from teddy.operations import control, profiles, runs, scenes, spending, status
from teddy_web.access import Teddy, require_profile
from teddy_web.dashboard import week_strip
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import Visitor, needs
from teddy_web.filters import CategoryFilter, JobFilter

router = APIRouter(prefix="/profiles/{name}")

_CONTROL = needs(Scope.CONTROL)
_WITHOUT_STATUS = {Scope.LORE: "lore", Scope.RECALL: "recall", Scope.SCENE: "screen"}
_PAGE_SIZE = 15
_LATEST_DREAMS = 4
"""Over a day of the default schedule, so last night's run is always among them."""

_JobName = Literal["ambient", "dreaming", "memory"]


@router.get("")
def overview(
    request: Request,
    teddy: Teddy,
    visitor: Visitor,
    name: str,
    job: JobFilter = None,
    category: CategoryFilter = None,
    cursor: str | None = None,
) -> Response:
    require_profile(visitor, name)
    if Scope.STATUS not in visitor.scopes:
        own = (path for scope, path in _WITHOUT_STATUS.items() if scope in visitor.scopes)
        return see(f"/profiles/{name}/{next(own, 'lore')}")
    present, settings = status.profile_status(teddy, name), profiles.show(teddy, name)
    now = local_now(request, teddy)
    quiet = DreamingSettings(quiet_hours=settings.dreaming["quiet_hours"]).quiet_span
    week = status.week(teddy, name, ZoneInfo(str(now.tzinfo)))
    return page(
        request,
        "profile.html",
        name=name,
        now=now,
        status=present,
        troubles=status.troubles(teddy, name),
        has_conversations=profiles.has_conversations(teddy, name),
        is_the_demo=name == DEMO_PROFILE,
        spending=spending.show(teddy, name, days=7),
        warnings=settings.warnings,
        view=scenes.scene(teddy, name) if Scope.SCENE in visitor.scopes else None,
        dreams=status.history(teddy, name, job=Job.DREAMING, limit=_LATEST_DREAMS).items,
        week=week,
        lines=[week_strip.line(day, now) for day in reversed(week.days)],
        quiet_bands=week_strip.bands(quiet),
        now_at=week_strip.place(now.time()),
        chosen={"job": job, "category": category},
        history=status.history(
            teddy, name, job=job, category=category, cursor=cursor, limit=_PAGE_SIZE
        ),
    )


@router.get("/runs/{run_id}", dependencies=[needs(Scope.STATUS)])
def run_detail(request: Request, teddy: Teddy, name: str, run_id: str) -> Response:
    explained = status.explain(teddy, name, run_id)
    present = status.profile_status(teddy, name)
    now = local_now(request, teddy)
    return page(request, "run.html", name=name, now=now, explained=explained, status=present)


@router.post("/runs", dependencies=[_CONTROL])
def run_now(teddy: Teddy, name: str, job: Annotated[_JobName, Form()]) -> Response:
    return run_named(teddy, name, job)


@router.post("/runs/{job}", dependencies=[_CONTROL])
def run_named(teddy: Teddy, name: str, job: _JobName, again: bool = False) -> Response:
    if again and Job(job) is Job.DREAMING:
        control.end_backoff(teddy, name)
    runs.run(teddy, name, Job(job))
    return see(f"/profiles/{name}", job, done="started")


@router.post("/runs/{run_id}/cancel", dependencies=[_CONTROL])
def cancel(teddy: Teddy, name: str, run_id: str) -> Response:
    try:
        runs.cancel(teddy, name, run_id)
    except Conflict:  # No error for the second tap of two.
        if runs.item(teddy, name, run_id).reason is not Reason.EXECUTION_CANCELLED:
            raise
    return see(f"/profiles/{name}/runs/{run_id}", done="cancelled")


@router.post("/pause", dependencies=[_CONTROL])
def pause(
    teddy: Teddy, name: str, duration: Annotated[PositiveDuration | None, Form()] = None
) -> Response:
    control.pause(teddy, name, duration)
    return see(f"/profiles/{name}", "dreaming", done="paused")


@router.post("/resume", dependencies=[_CONTROL])
def resume(teddy: Teddy, name: str) -> Response:
    all_paused = control.resume(teddy, name)
    return see(f"/profiles/{name}", done="still_paused" if all_paused else "resumed")


@router.post("/resolve", dependencies=[_CONTROL])
def resolve(
    teddy: Teddy,
    name: str,
    decision: Annotated[Decision, Form()],
    run_id: Annotated[str | None, Form()] = None,
) -> Response:
    try:
        control.resolve(teddy, name, decision, run_id or None)
    except Conflict:
        if not run_id or runs.item(teddy, name, run_id).decision != decision:
            raise
    return see(f"/profiles/{name}", done="resolved")
