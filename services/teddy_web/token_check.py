"""Checking a request's token and its rate, before anything reads its body."""

import asyncio
import re
from contextlib import AsyncExitStack

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from teddy.errors import Busy
from teddy.operations import access
from teddy_web import problems
from teddy_web.access import NO_TOKEN
from teddy_web.rates import TokenLimits

_PATH = re.compile(r"/v1/(?:profiles/([^/]{1,64}))?|/mcp$")
_PAUSE_SECONDS = 0.5
"""Before a 429, so that a client which asks again at once cannot keep the process busy."""


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (path := _PATH.match(scope["path"])):
            return await self._app(scope, receive, send)
        request = Request(scope)
        async with AsyncExitStack() as held:
            try:
                await _admit(request, path[1], held)
            except (HTTPException, Busy, SQLAlchemyError) as refusal:
                await asyncio.sleep(_PAUSE_SECONDS if isinstance(refusal, Busy) else 0)
                return await problems.of(request, refusal)(scope, receive, send)
            await self._app(scope, receive, send)


async def _admit(request: Request, profile: str | None, held: AsyncExitStack) -> None:
    teddy, rates = request.app.state.runtime, request.app.state.rates
    assert isinstance(rates, TokenLimits)
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    is_bearer = scheme.lower() == "bearer" and secret.strip()
    if not (
        is_bearer
        and (grant := await run_in_threadpool(access.grant_of_token, teddy, secret.strip()))
    ):
        raise HTTPException(*NO_TOKEN)
    request.state.caller = grant
    rates.count(grant, profile)
    if request.scope["path"].endswith("/messages"):
        await held.enter_async_context(rates.in_turn(grant, profile))
