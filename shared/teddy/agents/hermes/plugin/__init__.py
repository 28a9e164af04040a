"""Teddy's plugin for Hermes Agent. `teddy connect hermes` copies this folder into Hermes's home.

It runs in Hermes's own environment, so it imports the standard library and nothing of Teddy's.
"""

import asyncio
import os
import threading
from contextlib import suppress
from typing import Any

from . import commands, owner
from .client import Teddy, Unavailable

_WAIT_SECONDS = 0.2


def register(ctx: Any) -> None:
    ctx.register_hook("pre_gateway_dispatch", owner.note_sender)
    ctx.register_hook("pre_llm_call", scene_context)
    ctx.register_command(
        "teddy", command, description="Teddy's scene and its messages", args_hint=commands.HINT
    )


def scene_context(platform: str = "", sender_id: str = "", **_: object) -> dict[str, str] | None:
    with suppress(Unavailable):
        teddy = Teddy.connected(owner.hermes_profile())
        if owner.has_the_turn(teddy.chats, platform, sender_id) and (line := _promptly(teddy)):
            return {"context": line}
    return None


async def command(typed: str) -> str:
    try:
        teddy = Teddy.connected(owner.hermes_profile())
        if not owner.gave_the_command(teddy.chats):
            return "/teddy answers only its owner, in their direct chat."
        # The gateway calls this on the loop that serves every chat.
        return await asyncio.to_thread(commands.answer, teddy, typed)
    except Unavailable as error:
        return str(error)


def _promptly(teddy: Teddy) -> str | None:
    """Hermes gives a hook no time-out, and a socket's own would start again with every byte."""
    lines: list[str | None] = []

    def fetch() -> None:
        with suppress(Unavailable):
            lines.append(teddy.get("/context").get("context"))

    fetching = threading.Thread(target=fetch, daemon=True)
    fetching.start()
    fetching.join(float(os.environ.get("TEDDY_PLUGIN_WAIT") or _WAIT_SECONDS))
    return lines[0] if lines else None
