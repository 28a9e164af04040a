"""`hermes send`, which leaves its mirror in Hermes's store for intake to find."""

import asyncio
import re
from typing import Any

from teddy.agents.store import StoreUnavailable
from teddy.contracts.channels import AgentChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.contracts.receipts import Origin
from teddy.integrations import program
from teddy.integrations.hermes import state
from teddy.integrations.hermes.owner import Owner

_DIRECTIVE = re.compile(r"""MEDIA:\s*(?:[`"'/~]|[a-z]:[/\\])|\[\[\w+\]\]""", re.IGNORECASE)
"""Hermes would attach a local file, or cut the text."""

# Hermes gives its errors as prose. Only those that it raises before the text can have left, or
# that quote the platform's own refusal, are believed.
_NEVER_LEFT = re.compile(
    r"""
      Failed\ to\ load\ gateway\ config | Interrupted$ | Matrix\ connect\ failed
    | [\w ]+\ failed:\ (?: All\ connection\ attempts\ failed | httpx\.ConnectError
        | Cannot\ connect\ to\ host | \[Errno\ -[23]\] | Flood\ control\ exceeded )
    | \w+\ (?:HTTP\ |API\ error\ \()429\b | Slack\ API\ error:\ ratelimited
    """,
    re.VERBOSE,
)
_REFUSED = re.compile(
    r"""
      Unknown\ platform | Platform\ '[^']*'\ is\ not\ configured | Could\ not\ resolve\ '
    | [-\w :]+\ not\ (?:installed|configured|registered)\b
    | \w+\ (?:HTTP\ |API\ error\ \()(?!408)4\d\d\b
    | Telegram\ send\ failed:\ (?:Forbidden|Unauthorized|Chat\ not\ found)
    | Slack\ API\ error:\ (?:channel_not_found|not_in_channel|invalid_auth|token_revoked)
    """,
    re.VERBOSE,
)


async def send(channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
    origin = letter.origin
    if origin is None or not channel.reaches(origin.route) or _DIRECTIVE.search(letter.text):
        return Attempt.REJECTED
    if objection := await asyncio.to_thread(_objection, channel, origin, letter.text):
        return objection
    # Outside `profiles/`, Hermes would prefer whichever profile was last chosen in a terminal.
    profile = [] if channel.home.parent.name == "profiles" else ["--profile=default"]
    command = [str(channel.command or "hermes"), *profile, "send", f"--to={origin.route}", "--json"]
    env = program.environment("HERMES_SESSION_", "HERMES_CRON_")
    env |= {"HERMES_HOME": str(channel.home), "PYTHONUTF8": "1"}
    return await program.send(command, env, letter.text, timeout, _meaning)


def _objection(channel: AgentChannel, origin: Origin, text: str) -> Attempt | None:
    """The handoff was bound to what intake had read. Hermes's store has the last word."""
    try:
        with state.opened(state.file_of(channel.home)) as store:
            current = Owner(store, channel.chats).current_sessions().get(origin.route)
            since = store.rows_after(origin.high_water, 1_000, origin.session)
    except StoreUnavailable:
        return Attempt.NOT_SENT
    if current is None or current.id != origin.session:
        return Attempt.NOT_SENT  # By the next try intake has seen it too, and the origin changed.
    if any(row.role == "assistant" and row.content == text.strip() for row in since):
        return Attempt.REJECTED  # It has been said, and that row would pass for the mirror.
    return None


def _meaning(status: int, reply: dict[str, Any] | None) -> Attempt:
    if reply is None:
        return Attempt.REJECTED if status == 2 else Attempt.UNKNOWN  # 2 is a usage error.
    error = str(reply.get("error") or "")
    if reply.get("skipped") or _NEVER_LEFT.match(error):
        return Attempt.NOT_SENT
    if _REFUSED.match(error):
        return Attempt.REJECTED
    return Attempt.ACCEPTED if reply.get("success") and not error else Attempt.UNKNOWN
