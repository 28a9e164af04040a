"""Who is looking at a page, and whether a form really came from one."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from teddy.contracts.access import Grant, Scope
from teddy.errors import Forbidden
from teddy.operations import access
from teddy.settings import Settings
from teddy_web.access import Bearer, Teddy, require, require_admin

COOKIE = "teddy_login"
_USUAL_PORTS = (None, Settings.model_fields["port"].default)


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, and each port may be another Teddy."""
    port = request.url.port
    return COOKIE if port in _USUAL_PORTS else f"{COOKIE}_{port}"


def _grant(request: Request, teddy: Teddy, bearer: Bearer) -> Grant:
    grant = None
    if cookie := request.cookies.get(cookie_name(request)):
        grant = access.grant_of_cookie(teddy, cookie)
    elif bearer:
        grant = access.grant_of_token(teddy, bearer.credentials)
    if grant is None:
        raise HTTPException(401, "log in first", {"WWW-Authenticate": "Bearer"})
    request.state.visitor = grant
    return grant


async def _visitor(request: Request, grant: Annotated[Grant, Depends(_grant)]) -> Grant:
    name = request.path_params.get("name")
    request.app.state.rates.count(grant, name)
    return grant


Visitor = Annotated[Grant, Depends(_visitor)]


def needs(scope: Scope) -> Any:
    async def check(request: Request, visitor: Visitor) -> None:
        require(visitor, scope, request.path_params.get("name"))

    return Depends(check)


async def only_admin(visitor: Visitor) -> None:
    require_admin(visitor)


async def refuse_other_sites(request: Request) -> None:
    """SameSite is not enough: another port of the same host counts as the same site."""
    if request.method != "GET" and not _from_own_page(request):
        raise Forbidden("this form was not sent from one of Teddy's own pages")


def _from_own_page(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    if origin := request.headers.get("origin"):  # All that a browser says over plain HTTP.
        return origin.partition("://")[2] == request.headers.get("host")
    return cookie_name(request) not in request.cookies  # No browser, so no login to borrow.
