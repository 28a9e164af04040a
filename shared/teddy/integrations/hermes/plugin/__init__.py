"""Teddy's plugin for Hermes Agent. `teddy connect hermes` copies this folder into Hermes's home.

It runs in Hermes's own environment, so it imports the standard library and nothing of Teddy's.
"""

import asyncio
from typing import Any

from . import owner, turns
from .client import Teddy, Unavailable

_HINT = "[lore | remember | forget | remind | agenda | good | unwelcome | why | pause | resume]"


def register(ctx: Any) -> None:
    ctx.register_hook("pre_gateway_dispatch", owner.note_sender)
    ctx.register_hook("pre_llm_call", turns.context)
    ctx.register_tool(turns.RECALL["name"], "teddy", turns.RECALL, turns.recall)
    ctx.register_command("teddy", command, description="What Teddy knows and does", args_hint=_HINT)


async def command(typed: str) -> str:
    try:
        teddy = Teddy.connected(owner.hermes_profile())
        if not owner.gave_the_command(teddy.chats):
            return "/teddy answers only its owner, in their direct chat."
        # The gateway calls this on the loop that serves every chat.
        return str((await asyncio.to_thread(teddy.post, "/chat/command", text=typed))["text"])
    except Unavailable as error:
        return str(error)
