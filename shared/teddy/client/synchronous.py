"""The client for a bot that blocks."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Self

import httpx2

from teddy.client import calls
from teddy.client.calls import Answer, Call, Unreachable
from teddy.contracts.outbox import Outgoing
from teddy.contracts.recall import Recalled
from teddy.contracts.reminders import Reminder


class Client:
    """One profile. The address and the token default to TEDDY_URL and TEDDY_TOKEN."""

    def __init__(
        self, url: str | None = None, token: str | None = None, profile: str = "default"
    ) -> None:
        self._http = httpx2.Client(**calls.options(url, token, profile))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def post_turn(
        self,
        user: str,
        assistant: str,
        *,
        session: str = "chat",
        route: str | None = None,
        id: str | None = None,
        at: datetime | None = None,
    ) -> bool:
        """Says whether the exchange was new. With an `id`, it counts once across restarts too."""
        return self._make(calls.turn(user, assistant, session, route, id, at))

    def context(self, message: str, *, told: Sequence[str] = (), timeout: float = 1) -> str | None:
        """Text for the model's prompt. A slow or stopped Teddy gives None."""
        with suppress(Unreachable):
            return self._make(calls.context(message, told, timeout))
        return None

    def recall(self, query: str, limit: int = 10) -> Recalled:
        return self._make(calls.recall(query, limit))

    def remind(self, text: str, *, at: datetime | None = None, when: str | None = None) -> Reminder:
        """With no time, it is read from the text. `Refused` holds a question for the owner."""
        return self._make(calls.remind(text, at, when))

    def reminders(self) -> list[Reminder]:
        return self._make(calls.reminders())

    def change_reminder(
        self,
        id: int,
        *,
        text: str | None = None,
        at: datetime | None = None,
        when: str | None = None,
    ) -> Reminder:
        return self._make(calls.change_reminder(id, text, at, when))

    def cancel_reminder(self, id: int) -> None:
        self._make(calls.cancel_reminder(id))

    def take(self, wait: float = 0) -> list[Outgoing]:
        """Each message is given out once. Show it, and then call `mirror`."""
        return self._make(calls.take(wait))

    def mirror(self, sent: Outgoing) -> None:
        self._make(calls.mirror(sent))

    def outbox(self) -> Iterator[Outgoing]:
        """Teddy's messages, through any outage. Each is mirrored when the loop comes round."""
        while True:
            for message in self._persist(calls.take(calls.WAIT)):
                yield message
                self._persist(calls.mirror(message))

    def _persist(self, call: Call[Answer]) -> Answer:
        while True:
            with suppress(Unreachable):
                return self._make(call)
            time.sleep(calls.REST)

    def _make(self, call: Call[Answer]) -> Answer:
        tried = 0
        while True:
            tried, reply = tried + 1, None
            with suppress(httpx2.RequestError):
                reply = self._http.request(
                    call.method, call.path, json=call.body, timeout=call.timeout
                )
            if reply is not None and reply.is_success:
                return call.read(reply.content and reply.json())
            time.sleep(call.pause_after(tried, reply))
