"""Passing a request to the provider, and its answer back as it comes."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import anyio
import httpx2
from fastapi import HTTPException, Request, Response
from starlette.types import Receive, Scope, Send

from teddy.errors import Busy
from teddy.integrations.chat_apps.answers import LONGEST, Listener
from teddy.models.upstream import Upstream
from teddy.settings import Settings
from teddy_web import problems

Result = TypeVar("Result")

MOST_AT_ONCE = 1_000
_KEPT_OPEN = 16
_PASSED_HEADERS = ("content-type", "retry-after", "x-request-id", "x-ratelimit-", "x-should-retry")


class Relays:
    """One web process's. They have threads of their own, so that pages never wait for a chat."""

    def __init__(self) -> None:
        self._idle: defaultdict[Upstream, list[httpx2.AsyncClient]] = defaultdict(list)
        self._quick, self._recalling, self._ending = map(anyio.CapacityLimiter, (4, 2, 2))
        self._under_way, self._patience = 0, 0.0

    def upstream(self, settings: Settings) -> Upstream:
        if (upstream := Upstream.of_chat(settings)) is None:
            raise HTTPException(503, "Teddy has no model to relay to; set one on its page Models")
        if self._under_way >= MOST_AT_ONCE:
            raise Busy("Teddy relays too many chats just now", retry_after=1)
        self._patience = settings.model_timeout.total_seconds()
        return upstream

    async def aside(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._quick)

    async def recalling(self, work: Callable[[], Result]) -> Result:
        return await anyio.to_thread.run_sync(work, limiter=self._recalling, abandon_on_cancel=True)

    async def ending(self, work: Callable[[Listener | None], None], heard: Listener | None) -> None:
        await anyio.to_thread.run_sync(work, heard, limiter=self._ending)

    async def fetch(self, upstream: Upstream, path: str) -> Response:
        try:
            async with self.open(upstream, path, None) as reply:
                return await _whole(reply, upstream)
        except httpx2.HTTPError as error:
            raise _unreachable(error) from None

    @asynccontextmanager
    async def open(
        self, upstream: Upstream, path: str, body: bytes | None
    ) -> AsyncIterator[httpx2.Response]:
        """A call has a client to itself: a shared one looks at all its connections for each."""
        idle, method = self._idle[upstream], "POST" if body else "GET"
        client = idle.pop() if idle else upstream.client()
        timeout = httpx2.Timeout(self._patience, connect=client.timeout.connect)
        self._under_way += 1
        try:
            async with client.stream(
                method, upstream.url(path), content=body, timeout=timeout
            ) as reply:
                yield reply
        finally:
            self._under_way -= 1
            client.cookies.clear()
            if len(idle) < _KEPT_OPEN:
                idle.append(client)
            else:
                with anyio.CancelScope(shield=True):
                    await client.aclose()


class Passing(Response):
    """A client that hangs up ends the provider's call. `ending` runs however it ends."""

    def __init__(
        self,
        relays: Relays,
        upstream: Upstream,
        body: bytes,
        ending: Callable[[Listener | None], None],
    ) -> None:
        super().__init__()
        self._relays, self._upstream, self._request, self._ending = relays, upstream, body, ending
        self._heard: Listener | None = Listener(streamed=False)
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with anyio.create_task_group() as group:

            async def until_hung_up() -> None:
                while (await receive())["type"] != "http.disconnect":
                    pass
                group.cancel_scope.cancel()

            group.start_soon(until_hung_up)
            try:
                await self._pass(scope, receive, send)
            except httpx2.HTTPError as error:  # An answer that broke off reaches the app so too.
                if not self._has_begun:
                    self._heard = None
                    await problems.of(Request(scope), _unreachable(error))(scope, receive, send)
            group.cancel_scope.cancel()
        await self._relays.ending(self._ending, self._heard)

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._relays.open(self._upstream, "chat/completions", self._request) as reply:
            self._request = b""
            if not reply.is_success:
                self._heard = None
                return await (await _whole(reply, self._upstream))(scope, receive, send)
            is_streamed = "event-stream" in reply.headers.get("content-type", "")
            self._heard, self._has_begun = (heard := Listener(streamed=is_streamed)), True
            passed = _headers(reply) | {"x-accel-buffering": "no"}
            headers = [(name.encode(), value.encode()) for name, value in passed.items()]
            await send(
                {"type": "http.response.start", "status": reply.status_code, "headers": headers}
            )
            async for chunk in reply.aiter_bytes():
                heard.hear(chunk)
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            heard.end()
        await send({"type": "http.response.body"})


async def _whole(reply: httpx2.Response, upstream: Upstream) -> Response:
    """An error may quote the provider's key, which must not reach the app."""
    body = b""
    async for chunk in reply.aiter_bytes():
        if len(body := body + chunk) > LONGEST:
            raise httpx2.DecodingError("the reply is too long")
    for secret in (upstream.key, *dict(upstream.headers).values()):
        body = body.replace(secret.encode(), b"[hidden]") if len(secret) >= 8 else body
    return Response(body, 502 if reply.is_redirect else reply.status_code, _headers(reply))


def _headers(reply: httpx2.Response) -> dict[str, str]:
    return {
        name: value for name, value in reply.headers.items() if name.startswith(_PASSED_HEADERS)
    }


def _unreachable(error: httpx2.HTTPError) -> HTTPException:
    if isinstance(error, httpx2.ReadTimeout):
        return HTTPException(504, "the model's server did not answer in time")
    return HTTPException(502, "Teddy cannot reach the model's server; try it on the page Models")
