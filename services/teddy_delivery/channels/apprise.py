"""Any service that Apprise knows.

Each message gets a process of its own. Apprise blocks and has no total deadline, and only a
process can be ended at one. Its log, which quotes URLs and replies, goes nowhere.
"""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from teddy.contracts.channels import AppriseChannel
from teddy.contracts.outbox import Attempt, Letter

_COMMAND = (sys.executable, "-P", "-m", "teddy_delivery.apprise_process")
_START_SECONDS = 60
_threads = ThreadPoolExecutor(max_workers=4)


async def send(channel: AppriseChannel, letter: Letter, timeout: float) -> Attempt:
    request = json.dumps({"url": channel.url, "text": letter.text, "timeout": timeout})
    return await asyncio.wrap_future(_threads.submit(_run, request, timeout))


def _run(request: str, timeout: float) -> Attempt:
    try:
        said = subprocess.run(
            _COMMAND,
            input=request.encode(),  # Arguments would show in the list of processes.
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_START_SECONDS + timeout,
            start_new_session=True,  # Ctrl-C lets a send finish.
        ).stdout
    except subprocess.TimeoutExpired as expired:
        said = expired.stdout or b""
    # The process says UNKNOWN before it tries anything, so silence means that nothing left.
    return Attempt[said.split()[-1].decode()] if said else Attempt.NOT_SENT
