"""Refusing a body that is too large or too deeply nested, before anything parses it."""

from itertools import accumulate

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 4 * 1024 * 1024
BODY_DEPTH = 16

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
        received = 0

        async def bounded() -> Message:
            nonlocal received
            most = scope.get(_FILE_BYTES, BODY_BYTES)
            _check_size(declared, most)
            message = await receive()
            part = message.get("body", b"")
            received += len(part)
            _check_size(received, most)
            if message["type"] == "http.request" and _FILE_BYTES not in scope:
                body.extend(part)
                if not message.get("more_body"):
                    _check_depth(body)
            return message

        await self._app(scope, bounded, send)


def allow_file(scope: Scope, most_bytes: int) -> None:
    """For a route that has checked its caller, and streams the body to disk."""
    scope[_FILE_BYTES] = most_bytes


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"a request's body is at most {most >> 20} MiB")


def _check_depth(body: bytearray) -> None:
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(bytes(unescaped).split(b'"')[::2]).translate(None, _NO_BRACKETS)
    if BODY_DEPTH + 1 in accumulate(map(_STEPS.__getitem__, brackets)):
        raise HTTPException(422, f"a request's JSON is nested at most {BODY_DEPTH} deep")
