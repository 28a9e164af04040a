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
from teddy_web.dashboard.visitors import Visitor, cookie_name

router = APIRouter()

_OWN_PAGE = re.compile(r"/(fleet|models|tokens|profiles)(/\w[\w.@-]*)*(\?[\w%&=+.~*-]*)?", re.ASCII)


def _wait(request: Request) -> int:
    seconds: int = request.app.state.logins.wait_for(request.client.host if request.client else "-")
    return seconds


def ask_again(request: Request) -> Response:
    """Leads to the form, which says so if a login has ended, and then back."""
    wanted = request.url.path + (request.url.query and f"?{request.url.query}")
    returns = request.method == "GET" and wanted != "/"
    return see(
        "/login", next=returns and wanted, ended=int(cookie_name(request) in request.cookies)
    )


@router.get("/login")
def ask_for_token(request: Request, ended: bool = False) -> Response:
    why = "your login has ended, or its token was revoked or has expired"
    return page(request, "login.html", problem=ended and why)


@router.get("/logged-in", status_code=204)
def logged_in(_: Visitor) -> None:
    """An open page asks this, so that it closes when its token is revoked."""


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
    wanted = f"/profiles/{profile}"
    if grant := access.use_link(teddy, code):
        return _welcome(request, teddy, grant, wanted)
    if access.grant_of_cookie(teddy, request.cookies.get(cookie_name(request), "")):
        return _see_own(wanted)
    return _refuse(request, 401, "that link is used or expired")


@router.post("/logout")
def log_out(request: Request, teddy: Teddy) -> Response:
    access.log_out(teddy, request.cookies.get(cookie_name(request), ""))
    response = see("/login")
    response.delete_cookie(cookie_name(request), httponly=True)
    return response


def _welcome(request: Request, teddy: Runtime, grant: Grant, wanted: str) -> Response:
    seen_as = request.headers.get("origin", request.url.scheme)  # Right behind a proxy too.
    response = _see_own(wanted)
    response.set_cookie(
        cookie_name(request),
        access.log_in(teddy, grant),
        max_age=int(access.COOKIE_LIFETIME.total_seconds()),
        secure=seen_as.startswith("https"),
        httponly=True,
        samesite="lax",
    )
    return response


def _see_own(wanted: str) -> Response:
    return see(wanted if _OWN_PAGE.fullmatch(wanted) else "/")


def _refuse(request: Request, status: int, problem: str) -> Response:
    return page(request, "login.html", status, problem=problem)
