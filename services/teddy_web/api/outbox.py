"""Messages out, for a bot with no open port."""

import asyncio
import time

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from teddy.contracts.outbox import Outbox, Take
from teddy.operations import outbox
from teddy_web.access import INGEST, Bearer, Teddy, caller_of

router = APIRouter(prefix="/v1/profiles/{name}", tags=["messages"])

_LOOK_EVERY_SECONDS = 1.0


@router.post("/outbox/take", dependencies=[INGEST])
async def take(
    teddy: Teddy, request: Request, token: Bearer, name: str, body: Take | None = None
) -> Outbox:
    """Each message is given out once. Show it to the owner, and then post its mirror."""

    def look() -> Outbox:
        caller_of(teddy, token)  # It may have been revoked meanwhile.
        return Outbox(items=outbox.take(teddy, name))

    deadline = time.monotonic() + (body.wait if body else 0)
    while not (taken := await run_in_threadpool(look)).items:
        left = deadline - time.monotonic()
        await asyncio.sleep(min(left, _LOOK_EVERY_SECONDS))
        # A message that is taken for a bot that has gone would be lost.
        if left <= 0 or teddy.stopping.is_set() or await request.is_disconnected():
            break
    return taken
