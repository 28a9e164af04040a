"""Refusing a request whose body is too large, before it is read."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 4 * 1024 * 1024


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def bounded() -> Message:
            nonlocal received
            if declared <= BODY_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= BODY_BYTES:
                    return message
            raise HTTPException(413, f"a request's body is at most {BODY_BYTES >> 20} MiB")

        await self._app(scope, bounded, send)
