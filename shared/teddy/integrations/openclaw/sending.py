"""The gateway's `conversations.send`, which sends once for each operation id."""

import json
import re
from pathlib import Path
from typing import Any

from teddy.contracts.channels import AgentChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.integrations import program
from teddy.integrations.openclaw.channel import conversation_of
from teddy.integrations.openclaw.layout import Layout

OPERATION = "teddy-"
"""With the run's id after it."""

_DIRECTIVE = re.compile(
    r"MEDIA\s*:|\[\[.*\]\]|!\[.*\]\(|\[embed\b|\b(?:NO_REPLY|HEARTBEAT_OK|(?:ANNOUNCE|REPLY)_SKIP)\b",
    re.IGNORECASE | re.DOTALL,
)
"""OpenClaw would upload a file, fetch an address, cut the text or send nothing."""
_STARTING_SECONDS = 25
"""The program's own start, which is no part of the call."""


async def send(channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
    origin = letter.origin
    if origin is None or not channel.reaches(origin.route) or _DIRECTIVE.search(letter.text):
        return Attempt.REJECTED
    layout, command = Layout.of(channel.home), channel.command or Path("openclaw")
    params = {
        "agentId": layout.agent,
        "conversationRef": conversation_of(origin.route),
        "operationId": OPERATION + letter.run_id,
        "message": letter.text,
    }
    call = ["gateway", "call", "conversations.send", "--json", "--params", json.dumps(params)]
    return await program.send(
        [command, *call, "--timeout", str(round(timeout * 1_000))],
        layout.environment(command),
        "",
        timeout + _STARTING_SECONDS,
        _meaning,
    )


def _meaning(_: int, reply: dict[str, Any] | None) -> Attempt:
    """A queued message may yet go out, so it is never taken for one that did not."""
    match reply:
        case {"status": "sent"}:
            return Attempt.ACCEPTED
        case {"status": "suppressed"} | {"error": {"code": "INVALID_REQUEST"}}:
            return Attempt.REJECTED
        case {"error": {"message": str(cause)}} if "ECONNREFUSED" in cause:
            return Attempt.NOT_SENT
    return Attempt.UNKNOWN
