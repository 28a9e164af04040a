"""All profiles at once, and the way to one of them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.profile import PROFILE_NAME
from teddy.contracts.values import LONG_AGO
from teddy.operations import control, profiles, scenes, status
from teddy_web.access import Teddy, require_profile
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import Visitor, needs

router = APIRouter()

_PAGE_SIZE = 60
_FEW = 2
"""One person's installation: the default profile, and the demo or one with a name."""


@router.get("/")
def start(teddy: Teddy, visitor: Visitor) -> Response:
    names = [visitor.profile] if visitor.profile else profiles.names(teddy, limit=_FEW + 1)
    if len(names) > _FEW and Scope.STATUS in visitor.scopes:
        return see("/fleet")
    liveliest = max(names, key=lambda name: scenes.scene(teddy, name).published_at or LONG_AGO)
    return see(f"/profiles/{liveliest}")


@router.get("/fleet", dependencies=[needs(Scope.STATUS)])
def fleet(
    request: Request,
    teddy: Teddy,
    cursor: Annotated[str | None, Query(pattern=PROFILE_NAME)] = None,
) -> Response:
    names, whole = profiles.names(teddy, cursor or "", _PAGE_SIZE + 1), status.fleet(teddy)
    return page(
        request,
        "fleet.html",
        now=whole.now,
        fleet=whole,
        names=names[:_PAGE_SIZE],
        further=names[_PAGE_SIZE - 1] if names[_PAGE_SIZE:] else None,
    )


@router.get("/profiles")
def find_profile(teddy: Teddy, visitor: Visitor, name: str = "") -> Response:
    require_profile(visitor, name.strip())
    return see(f"/profiles/{profiles.show(teddy, name.strip()).name}")


@router.post("/fleet/pause", dependencies=[needs(Scope.CONTROL)])
def pause_all(teddy: Teddy) -> Response:
    control.pause(teddy, None)
    return see("/fleet", done="paused")


@router.post("/fleet/resume", dependencies=[needs(Scope.CONTROL)])
def resume_all(teddy: Teddy) -> Response:
    control.resume(teddy, None)
    return see("/fleet", done="resumed")
