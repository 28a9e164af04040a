"""Refusing a body that is too large, too intricate or too slow, before anything parses it."""

import asyncio
from itertools import accumulate

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 4 * 1024 * 1024
BODY_DEPTH = 16
BODY_VALUES = 20_000
FORM_BYTES = 128 * 1024
"""A page's form is read before its visitor is known."""
STALL_SECONDS = 20

_FILE_BYTES = "teddy.file_bytes"
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_NO_BRACKETS = bytes(set(range(256)) - _STEPS.keys())


class BodyLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        declared, body = int(Headers(scope=scope).get("content-length", 0)), bytearray()
        received, is_whole = 0, False
        usual = BODY_BYTES if scope["path"].startswith(("/v1/", "/mcp")) else FORM_BYTES

        async def bounded() -> Message:
            nonlocal received, is_whole
            if is_whole:  # What follows is only the news that the client has gone.
                return await receive()
            most = scope.get(_FILE_BYTES, usual)
            _check_size(declared, most)
            message = await _promptly(receive)
            part, is_whole = message.get("body", b""), not message.get("more_body")
            received += len(part)
            _check_size(received, most)
            if message["type"] == "http.request" and _FILE_BYTES not in scope:
                body.extend(part)
                if is_whole:
                    _check_shape(body)
            return message

        await self._app(scope, bounded, send)


def allow_file(scope: Scope, most_bytes: int) -> None:
    """For a route that has checked its caller, and takes a large body of any shape."""
    scope[_FILE_BYTES] = most_bytes


async def _promptly(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(STALL_SECONDS):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, "the body stopped coming", {"Connection": "close"}) from None


def _check_size(size: int, most: int) -> None:
    if size > most:
        limit = f"{most >> 20} MiB" if most >> 20 else f"{most >> 10} KiB"
        raise HTTPException(413, f"a request's body is at most {limit}")


def _check_shape(body: bytearray) -> None:
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    pieces = bytes(unescaped).split(b'"', 4 * BODY_VALUES + 8)
    outside = b"".join(pieces[::2])
    if len(pieces) > 4 * BODY_VALUES + 8 or outside.count(b",") >= BODY_VALUES:
        raise HTTPException(422, f"a request's JSON has at most {BODY_VALUES:,} values")
    brackets = outside.translate(None, _NO_BRACKETS)
    if BODY_DEPTH + 1 in accumulate(map(_STEPS.__getitem__, brackets)):
        raise HTTPException(422, f"a request's JSON is nested at most {BODY_DEPTH} deep")
