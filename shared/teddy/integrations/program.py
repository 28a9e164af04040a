"""Running an agent's own program in order to send a message."""

import asyncio
import json
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from teddy.contracts.outbox import Attempt
from teddy.settings import PREFIX

_LONGEST_REPLY = 65_536

Judge = Callable[[int, dict[str, Any] | None], Attempt]
"""What an exit status means, with the JSON object that the program printed last."""


def environment(*withheld: str) -> dict[str, str]:
    """Without Teddy's own variables, and those that start so."""
    return {k: v for k, v in os.environ.items() if not k.startswith((PREFIX, "PYTHON", *withheld))}


async def send(
    command: Sequence[str | Path], env: Mapping[str, str], given: str, timeout: float, judge: Judge
) -> Attempt:
    try:
        process = await asyncio.create_subprocess_exec(
            *command, env=env, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
        )
    except (FileNotFoundError, PermissionError):
        return Attempt.REJECTED
    except OSError:
        return Attempt.NOT_SENT
    try:
        async with asyncio.timeout(timeout):
            output = await _converse(process, given)
            return judge(await process.wait(), _last_object(output))
    except TimeoutError:
        return Attempt.UNKNOWN
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


async def _converse(process: Process, given: str) -> str:
    assert process.stdin
    assert process.stdout
    process.stdin.write(given.encode())
    process.stdin.close()
    reply = b""
    while part := await process.stdout.read(_LONGEST_REPLY):
        reply = (reply + part)[-_LONGEST_REPLY:]
    return reply.decode(errors="replace")


def _last_object(output: str) -> dict[str, Any] | None:
    """A plugin may have printed something first."""
    try:
        return dict(json.JSONDecoder().raw_decode(output, f"\n{output}".rindex("\n{"))[0])
    except ValueError:
        return None
