"""Exchanging a token or a one-time link for a cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from teddy.contracts.access import Grant
from teddy.errors import Forbidden
from teddy.operations import access
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import COOKIE

router = APIRouter()

_OWN_PAGE = re.compile(r"/(fleet|profiles(/\w[\w.@-]*)+)", re.ASCII)


async def _wait(request: Request) -> int:
    """Async, so that it counts on the event loop and needs no lock."""
    seconds: int = request.app.state.attempts.wait_for(request.client and request.client.host)
    return seconds


@router.get("/login")
def ask_for_token(request: Request) -> Response:
    return page(request, "login.html")


@router.post("/login")
def log_in(
    request: Request,
    teddy: Teddy,
    wait: Annotated[int, Depends(_wait)],
    token: Annotated[str, Form()] = "",
    next: str = "",
) -> Response:
    if wait:
        refusal = _refuse(request, 429, f"too many attempts; try again in {wait} s")
        refusal.headers["Retry-After"] = str(wait)
        return refusal
    if (grant := access.grant_of_token(teddy, token.strip())) is None:
        return _refuse(request, 401, "that token is wrong, revoked or expired")
    try:
        return _welcome(request, teddy, grant, next)
    except Forbidden as error:
        return _refuse(request, 403, str(error))


@router.get("/login/{code}")
def offer_link(request: Request) -> Response:
    """Only the form spends the link, so a chat app's preview of it does not."""
    return page(request, "link.html")


@router.post("/login/{code}")
def use_link(request: Request, teddy: Teddy, code: str, profile: str = "") -> Response:
    if (grant := access.use_link(teddy, code)) is None:
        return _refuse(request, 401, "that link is used or expired; `teddy open` makes another")
    return _welcome(request, teddy, grant, f"/profiles/{profile}")


@router.post("/logout")
def log_out(request: Request, teddy: Teddy) -> Response:
    access.log_out(teddy, request.cookies.get(COOKIE, ""))
    response = see("/login")
    response.delete_cookie(COOKIE, httponly=True)
    return response


def _welcome(request: Request, teddy: Runtime, grant: Grant, wanted: str) -> Response:
    seen_as = request.headers.get("origin", request.url.scheme)  # Right behind a proxy too.
    response = see(wanted if _OWN_PAGE.fullmatch(wanted) else "/")
    response.set_cookie(
        COOKIE,
        access.log_in(teddy, grant),
        max_age=int(access.COOKIE_LIFETIME.total_seconds()),
        secure=seen_as.startswith("https"),
        httponly=True,
        samesite="lax",
    )
    return response


def _refuse(request: Request, status: int, problem: str) -> Response:
    return page(request, "login.html", status, problem=problem)
