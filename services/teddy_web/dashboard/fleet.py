"""All profiles at once, and the way to one of them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import BaseModel, Field

from teddy.contracts.access import Scope
from teddy.contracts.runs import Category
from teddy.contracts.values import LONG_AGO
from teddy.errors import TeddyError
from teddy.operations import control, profiles, scenes, status
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import PageNumber, Refused, page, see
from teddy_web.dashboard.visitors import Visitor, needs, only_admin
from teddy_web.filters import CategoryFilter, JobFilter, ReasonFilter

router = APIRouter()

_STATUS = needs(Scope.STATUS)
_NAMES, _TROUBLES, _RUNS = 60, 25, 50
_FEW = 2
"""One person's installation: the default profile, and the demo or one with a name."""


class _Place(BaseModel):
    q: str = Field("", max_length=200)
    page: PageNumber = 1
    trouble: PageNumber = 1


@router.get("/")
def start(teddy: Teddy, visitor: Visitor) -> Response:
    names = [visitor.profile] if visitor.profile else profiles.names(teddy, limit=_FEW + 1)
    if len(names) > _FEW and Scope.STATUS in visitor.scopes:
        return see("/fleet")
    used = [name for name in names if profiles.has_conversations(teddy, name)]
    if not used and Scope.CONTROL in visitor.scopes:
        return see(f"/profiles/{names[0]}/start")
    liveliest = max(
        used or names, key=lambda each: scenes.scene(teddy, each).published_at or LONG_AGO
    )
    return see(f"/profiles/{liveliest}")


@router.get("/fleet", dependencies=[_STATUS])
def fleet(request: Request, teddy: Teddy, place: Annotated[_Place, Query()]) -> Response:
    return _page(request, teddy, place)


@router.get("/fleet/runs", dependencies=[_STATUS])
def counted_runs(
    request: Request,
    teddy: Teddy,
    category: CategoryFilter = None,
    job: JobFilter = None,
    reason: ReasonFilter = None,
    number: Annotated[PageNumber, Query(alias="page")] = 1,
) -> Response:
    category = category or Category.FAILED
    found = status.counted_runs(teddy, category, job, reason, _RUNS + 1, (number - 1) * _RUNS)
    return page(
        request,
        "fleet_runs.html",
        now=local_now(request, teddy),
        chosen={"category": category, "job": job, "reason": reason},
        runs=found[:_RUNS],
        number=number,
        more=len(found) > _RUNS,
    )


@router.get("/profiles", dependencies=[_STATUS])
def find_profile(teddy: Teddy, name: Annotated[str, Query(max_length=200)] = "") -> Response:
    match profiles.find(teddy, name.strip(), limit=1):
        case [only], 1:
            return see(f"/profiles/{only}")
    return see("/fleet", "profiles", q=name.strip())


@router.post("/fleet", dependencies=[Depends(only_admin)])
def create_profile(request: Request, teddy: Teddy, name: Annotated[str, Form()] = "") -> Response:
    try:
        profiles.create(teddy, name.strip())
    except TeddyError as error:
        return _page(
            request, teddy, _Place(), Refused("profile", {"name": name}, {"name": str(error)})
        )
    return see(f"/profiles/{name.strip()}/start")


@router.post("/fleet/pause", dependencies=[needs(Scope.CONTROL)])
def pause_all(teddy: Teddy) -> Response:
    control.pause(teddy, None)
    return see("/fleet", done="paused")


@router.post("/fleet/resume", dependencies=[needs(Scope.CONTROL)])
def resume_all(teddy: Teddy) -> Response:
    control.resume(teddy, None)
    return see("/fleet", done="resumed")


def _page(
    request: Request, teddy: Runtime, place: _Place, refused: Refused | None = None
) -> Response:
    names, total = profiles.find(teddy, place.q, _NAMES, (place.page - 1) * _NAMES)
    whole = status.fleet(teddy, _TROUBLES, (place.trouble - 1) * _TROUBLES)
    return page(
        request,
        "fleet.html",
        422 if refused else 200,
        now=local_now(request, teddy),
        fleet=whole,
        names=names,
        total=total,
        place=place,
        more_names=total > place.page * _NAMES,
        more_troubles=whole.attention_total > place.trouble * _TROUBLES,
        refused=refused,
    )
