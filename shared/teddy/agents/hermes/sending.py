"""`hermes send`, which leaves its mirror in Hermes's store for intake to find."""

import asyncio
import json
import os
import re
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from teddy.agents.hermes import state
from teddy.agents.hermes.owner import Owner
from teddy.contracts.channels import AgentChannel
from teddy.contracts.receipts import Origin
from teddy.dreaming.letter import Letter
from teddy.dreaming.rules.sending import Attempt
from teddy.settings import PREFIX

_DIRECTIVE = re.compile(r"""MEDIA:\s*(?:[`"'/~]|[a-z]:[/\\])|\[\[\w+\]\]""", re.IGNORECASE)
"""Hermes would attach a local file, or cut the text."""
_NOT_INHERITED = (PREFIX, "HERMES_SESSION_", "HERMES_CRON_", "PYTHON")
_LONGEST_REPLY = 65_536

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
    try:
        process = await _start(channel, origin.route)
    except (FileNotFoundError, PermissionError):
        return Attempt.REJECTED
    except OSError:
        return Attempt.NOT_SENT
    try:
        async with asyncio.timeout(timeout):
            return _meaning(*await _converse(process, letter.text))
    except TimeoutError:
        return Attempt.UNKNOWN
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


def _objection(channel: AgentChannel, origin: Origin, text: str) -> Attempt | None:
    """The handoff was bound to what intake had read. Hermes's store has the last word."""
    try:
        with state.opened(state.file_of(channel.home)) as store:
            current = Owner(store, channel.chats).current_sessions().get(origin.route)
            since = store.rows_after(origin.high_water, 1_000, origin.session)
    except state.Unavailable:
        return Attempt.NOT_SENT
    if current is None or current.id != origin.session:
        return Attempt.NOT_SENT  # By the next try intake has seen it too, and the origin changed.
    if any(row.role == "assistant" and row.content == text.strip() for row in since):
        return Attempt.REJECTED  # It has been said, and that row would pass for the mirror.
    return None


async def _start(channel: AgentChannel, route: str) -> Process:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    # Outside `profiles/`, Hermes would prefer whichever profile was last chosen in a terminal.
    profile = [] if channel.home.parent.name == "profiles" else ["--profile=default"]
    return await asyncio.create_subprocess_exec(
        channel.command or "hermes",
        *[*profile, "send", f"--to={route}", "--json"],
        env=inherited | {"HERMES_HOME": str(channel.home), "PYTHONUTF8": "1"},
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
        start_new_session=True,
    )


async def _converse(process: Process, text: str) -> tuple[int, str]:
    assert process.stdin
    assert process.stdout
    process.stdin.write(text.encode())
    process.stdin.close()
    reply = b""
    while part := await process.stdout.read(_LONGEST_REPLY):
        reply = (reply + part)[-_LONGEST_REPLY:]
    return await process.wait(), reply.decode(errors="replace")


def _meaning(status: int, output: str) -> Attempt:
    try:  # A plugin may have printed something first.
        reply = json.JSONDecoder().raw_decode(output, f"\n{output}".rindex("\n{"))[0]
    except ValueError:
        return Attempt.REJECTED if status == 2 else Attempt.UNKNOWN  # 2 is a usage error.
    error = str(reply.get("error") or "")
    if reply.get("skipped") or _NEVER_LEFT.match(error):
        return Attempt.NOT_SENT
    if _REFUSED.match(error):
        return Attempt.REJECTED
    return Attempt.ACCEPTED if reply.get("success") and not error else Attempt.UNKNOWN
