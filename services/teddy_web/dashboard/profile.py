"""A profile's page, a run's page, and their buttons."""

from datetime import datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Form, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.profile import DreamingSettings
from teddy.contracts.receipts import Decision
from teddy.contracts.runs import Job
from teddy.contracts.values import PositiveDuration
from teddy.operations import control, profiles, runs, scenes, status
from teddy.runtime import Runtime
from teddy_web.access import Teddy, require_profile
from teddy_web.dashboard import strip
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import Visitor, needs
from teddy_web.filters import CategoryFilter, JobFilter

router = APIRouter(prefix="/profiles/{name}")

_CONTROL = needs(Scope.CONTROL)
_PAGE_SIZE = 15
_LATEST_DREAMS = 4
"""Over a day of the default schedule, so last night's run is always among them."""


def local_now(teddy: Runtime, name: str) -> datetime:
    return teddy.db.now().astimezone(ZoneInfo(profiles.show(teddy, name).timezone or "UTC"))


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
        return see(f"/profiles/{name}/{'screen' if Scope.SCENE in visitor.scopes else 'lore'}")
    present, settings = status.profile_status(teddy, name), profiles.show(teddy, name)
    now = present.now.astimezone(ZoneInfo(present.timezone))
    quiet = DreamingSettings(quiet_hours=settings.dreaming["quiet_hours"]).quiet_span
    week = status.week(teddy, name)
    return page(
        request,
        "profile.html",
        name=name,
        now=now,
        status=present,
        warnings=settings.warnings,
        view=scenes.scene(teddy, name) if Scope.SCENE in visitor.scopes else None,
        dreams=status.history(teddy, name, job=Job.DREAMING, limit=_LATEST_DREAMS).items,
        week=week,
        lines=[strip.line(day, now) for day in reversed(week.days)],
        quiet_bands=strip.bands(quiet),
        now_at=strip.place(now.time()),
        chosen={"job": job, "category": category},
        history=status.history(
            teddy, name, job=job, category=category, cursor=cursor, limit=_PAGE_SIZE
        ),
    )


@router.get("/runs/{run_id}", dependencies=[needs(Scope.STATUS)])
def run_detail(request: Request, teddy: Teddy, name: str, run_id: str) -> Response:
    explained = status.explain(teddy, name, run_id)
    present = status.profile_status(teddy, name)
    now = present.now.astimezone(ZoneInfo(present.timezone))
    return page(request, "run.html", name=name, now=now, explained=explained, status=present)


@router.post("/runs", dependencies=[_CONTROL])
def run_now(
    teddy: Teddy, name: str, job: Annotated[Literal["ambient", "dreaming", "memory"], Form()]
) -> Response:
    runs.run(teddy, name, Job(job))
    return see(f"/profiles/{name}", done="started")


@router.post("/runs/{run_id}/cancel", dependencies=[_CONTROL])
def cancel(teddy: Teddy, name: str, run_id: str) -> Response:
    runs.cancel(teddy, name, run_id)
    return see(f"/profiles/{name}/runs/{run_id}", done="cancelled")


@router.post("/pause", dependencies=[_CONTROL])
def pause(
    teddy: Teddy, name: str, duration: Annotated[PositiveDuration | None, Form()] = None
) -> Response:
    control.pause(teddy, name, duration)
    return see(f"/profiles/{name}", done="paused")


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
    control.resolve(teddy, name, decision, run_id)
    return see(f"/profiles/{name}", done="resolved")
