"""Each request, what its answer means and when it is tried again, for both kinds of client.

A request's ids are fixed before its first try, so that Teddy knows it when it comes twice.
"""

import os
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel

from teddy.contracts.outbox import Outbox, Outgoing
from teddy.contracts.recall import LONGEST_MESSAGE, MOST_TOLD, Recalled
from teddy.contracts.reminders import Reminder, Reminders
from teddy.errors import TeddyError

Answer = TypeVar("Answer")
Model = TypeVar("Model", bound=BaseModel)

WAIT = 25
"""Seconds for one poll: less than most proxies allow."""
REST = 5
"""Seconds between polls while Teddy is away."""

_LONGEST_PAUSE = 60


class Refused(TeddyError):
    """Asking again would not help."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Unreachable(TeddyError):
    """Teddy did not answer, or was too busy, on every try."""


@dataclass(frozen=True)
class Call(Generic[Answer]):
    path: str
    body: dict[str, Any] | None = field(repr=False)
    read: Callable[[Any], Answer]
    timeout: float = 10
    tries: int = 5
    method: str = "POST"

    def pause_after(self, tried: int, reply: httpx2.Response | None) -> float:
        """Seconds until the next try. Raises if there is none."""
        if reply is not None and reply.status_code < 500 and reply.status_code not in (408, 429):
            raise Refused(reply.status_code, _detail(reply))
        if tried >= self.tries:
            raise Unreachable("Teddy does not answer" if reply is None else _detail(reply))
        asked = "" if reply is None else reply.headers.get("retry-after", "")
        return min(int(asked) if asked.isdecimal() else 0.25 * 2.0**tried, _LONGEST_PAUSE)


def options(url: str | None, token: str | None, profile: str) -> dict[str, Any]:
    """For httpx. No proxy is taken from the environment, as it would see the token."""
    address = url or os.environ.get("TEDDY_URL") or "http://127.0.0.1:8330"
    if not (token := (token or os.environ.get("TEDDY_TOKEN", "")).strip()):
        raise TeddyError("give a token, or set TEDDY_TOKEN; `teddy token create` makes one")
    return {
        "base_url": f"{address.rstrip('/')}/v1/profiles/{quote(profile, safe='@')}",
        "headers": {"Authorization": f"Bearer {token}"},
        "verify": httpx2.create_ssl_context(),
        "trust_env": False,
    }


def turn(
    user: str, assistant: str, session: str, route: str | None, id: str | None, at: datetime | None
) -> Call[bool]:
    id = id or uuid.uuid4().hex
    said = [
        _message(f"{id}:{role}", role, text, session, route or session, at)
        for role, text in (("user", user), ("assistant", assistant))
    ]
    return Call("/messages", {"messages": said}, lambda taken: bool(taken["sources_added"]))


def mirror(sent: Outgoing) -> Call[None]:
    said = _message(sent.run_id, "delivery", sent.text, sent.session, sent.route, None)
    return Call("/messages", {"messages": [said]}, lambda _: None)


def context(message: str, told: Sequence[str], timeout: float) -> Call[str | None]:
    body = {"message": message[:LONGEST_MESSAGE], "told": list(told)[-MOST_TOLD:]}
    return Call("/context", body, lambda answer: answer["context"], timeout, tries=1)


def recall(query: str, limit: int) -> Call[Recalled]:
    return Call("/recall", {"query": query, "limit": limit}, lambda found: _as(Recalled, found))


def take(wait: float) -> Call[list[Outgoing]]:
    return Call("/outbox/take", {"wait": wait}, lambda box: _as(Outbox, box).items, wait + 30)


def remind(text: str, at: datetime | None, when: str | None) -> Call[Reminder]:
    """It is tried once, since "in 20 minutes" would be another time on a second try."""
    body = {"text": text, "at": at and at.isoformat(), "when": when}
    return Call("/reminders", body, partial(_as, Reminder), tries=1)


def reminders() -> Call[list[Reminder]]:
    return Call("/reminders", None, lambda found: _as(Reminders, found).items, method="GET")


def change_reminder(
    id: int, text: str | None, at: datetime | None, when: str | None
) -> Call[Reminder]:
    body = {"text": text, "at": at and at.isoformat(), "when": when}
    return Call(f"/reminders/{id}", body, partial(_as, Reminder), method="PATCH")


def cancel_reminder(id: int) -> Call[None]:
    return Call(f"/reminders/{id}", None, lambda _: None, method="DELETE")


def _message(
    id: str, role: str, text: str, session: str | None, route: str | None, at: datetime | None
) -> dict[str, Any]:
    when = (at or datetime.now(UTC)).isoformat()
    return {"id": id, "role": role, "text": text, "session": session, "route": route, "at": when}


def _as(contract: type[Model], value: object) -> Model:
    """A newer Teddy may say more."""
    return contract.model_validate(value, extra="ignore")


def _detail(reply: httpx2.Response) -> str:
    try:
        return str(reply.json()["detail"])
    except (ValueError, KeyError, TypeError):
        return f"HTTP {reply.status_code}"
