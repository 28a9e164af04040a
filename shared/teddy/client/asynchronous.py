"""The client for a bot on asyncio."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Self

import httpx2

from teddy.client import calls
from teddy.client.calls import Answer, Call, Unreachable
from teddy.contracts.outbox import Outgoing
from teddy.contracts.recall import Recalled
from teddy.contracts.reminders import Reminder


class AsyncClient:
    """As `Client`, whose methods say more."""

    def __init__(
        self, url: str | None = None, token: str | None = None, profile: str = "default"
    ) -> None:
        self._http = httpx2.AsyncClient(**calls.options(url, token, profile))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def post_turn(
        self,
        user: str,
        assistant: str,
        *,
        session: str = "chat",
        route: str | None = None,
        id: str | None = None,
        at: datetime | None = None,
    ) -> bool:
        return await self._make(calls.turn(user, assistant, session, route, id, at))

    async def context(
        self, message: str, *, told: Sequence[str] = (), timeout: float = 1
    ) -> str | None:
        with suppress(Unreachable):
            return await self._make(calls.context(message, told, timeout))
        return None

    async def recall(self, query: str, limit: int = 10) -> Recalled:
        return await self._make(calls.recall(query, limit))

    async def remind(
        self, text: str, *, at: datetime | None = None, when: str | None = None
    ) -> Reminder:
        return await self._make(calls.remind(text, at, when))

    async def reminders(self) -> list[Reminder]:
        return await self._make(calls.reminders())

    async def change_reminder(
        self,
        id: int,
        *,
        text: str | None = None,
        at: datetime | None = None,
        when: str | None = None,
    ) -> Reminder:
        return await self._make(calls.change_reminder(id, text, at, when))

    async def cancel_reminder(self, id: int) -> None:
        await self._make(calls.cancel_reminder(id))

    async def take(self, wait: float = 0) -> list[Outgoing]:
        return await self._make(calls.take(wait))

    async def mirror(self, sent: Outgoing) -> None:
        await self._make(calls.mirror(sent))

    async def outbox(self) -> AsyncIterator[Outgoing]:
        while True:
            for message in await self._persist(calls.take(calls.WAIT)):
                yield message
                await self._persist(calls.mirror(message))

    async def _persist(self, call: Call[Answer]) -> Answer:
        while True:
            with suppress(Unreachable):
                return await self._make(call)
            await asyncio.sleep(calls.REST)

    async def _make(self, call: Call[Answer]) -> Answer:
        tried = 0
        while True:
            tried, reply = tried + 1, None
            with suppress(httpx2.RequestError):
                reply = await self._http.request(
                    call.method, call.path, json=call.body, timeout=call.timeout
                )
            if reply is not None and reply.is_success:
                return call.read(reply.content and reply.json())
            await asyncio.sleep(call.pause_after(tried, reply))
