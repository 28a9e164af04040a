"""What the agent gets on the owner's turns: Teddy's context, and the recall tool."""

import json
import os
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from . import owner
from .client import Teddy, Unavailable

RECALL = {
    "name": "teddy_recall",
    "description": (
        "Search what the user has said in earlier conversations, and what is known of their life. "
        "Use it when they refer to something that is not in this conversation."
    ),
    "parameters": {
        "type": "object",
        "properties": {"query": {"type": "string", "description": "A few words, or a question."}},
        "required": ["query"],
    },
}

_WAIT_SECONDS = 0.2
_LONGEST_MESSAGE, _LONGEST_QUERY, _MOST_TOLD = 32_000, 2_000, 200
_BACKGROUND = re.compile(r"<teddy-background>\n[^<]*</teddy-background>")

_owners_turns: dict[str, Teddy] = {}
"""By session. A tool is told its session, and nothing of who is speaking."""


def context(
    platform: str = "",
    sender_id: str = "",
    session_id: str = "",
    user_message: object = "",
    conversation_history: Iterable[Any] = (),
    **_: object,
) -> dict[str, str] | None:
    _owners_turns.pop(session_id, None)
    with suppress(Unavailable):
        teddy = Teddy.connected(owner.hermes_profile())
        if owner.has_the_turn(teddy.chats, platform, sender_id, session_id):
            _owners_turns[session_id] = teddy
            message = _text_of(user_message)[:_LONGEST_MESSAGE]
            if text := _promptly(teddy, message=message, told=_told(conversation_history)):
                return {"context": text}
    return None


def recall(arguments: dict[str, Any], session_id: str = "", **_: object) -> str:
    if (teddy := _owners_turns.get(session_id)) is None:
        return json.dumps({"error": "Teddy recalls only for its owner, in their direct chat."})
    try:
        found = teddy.post("/chat/recall", query=str(arguments.get("query", ""))[:_LONGEST_QUERY])
    except Unavailable as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"result": found["text"]}, ensure_ascii=False)


def _text_of(message: object) -> str:
    if isinstance(message, list):
        return "\n".join(str(part.get("text", "")) for part in message if isinstance(part, dict))
    return str(message or "")


def _told(history: Iterable[Any]) -> list[str]:
    """Hermes replays each turn's context on all later turns, until it compacts them."""
    sent = (str(message.get("api_content") or "") for message in history or ())
    return [block for text in sent for block in _BACKGROUND.findall(text)][-_MOST_TOLD:]


def _promptly(teddy: Teddy, **turn: object) -> str | None:
    """Hermes gives a hook no time-out, and a socket's own would start again with every byte."""
    texts: list[str | None] = []

    def fetch() -> None:
        with suppress(Unavailable):
            texts.append(teddy.post("/context", **turn).get("context"))

    fetching = threading.Thread(target=fetch, daemon=True)
    fetching.start()
    fetching.join(float(os.environ.get("TEDDY_PLUGIN_WAIT") or _WAIT_SECONDS))
    return texts[0] if texts else None
