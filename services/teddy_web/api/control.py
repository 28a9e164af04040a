"""Pause, resume and resolve."""

from datetime import datetime

from fastapi import APIRouter

from teddy.contracts.receipts import Decision
from teddy.contracts.values import Contract, PositiveDuration
from teddy.operations import control
from teddy.operations.control import Resolution
from teddy_web.access import CONTROL, Teddy

router = APIRouter(prefix="/v1", tags=["control"])


class Pause(Contract):
    duration: PositiveDuration | None = None
    """Null pauses until `resume`."""


class Paused(Contract):
    paused_until: datetime | None


class Resolve(Contract):
    decision: Decision | None = None
    run_id: str | None = None
    """If given, the decision is refused unless this is the run that waits for it."""


@router.post("/profiles/{name}/pause", dependencies=[CONTROL])
def pause_profile(teddy: Teddy, name: str, body: Pause | None = None) -> Paused:
    return Paused(paused_until=control.pause(teddy, name, body.duration if body else None))


@router.post("/profiles/{name}/resume", dependencies=[CONTROL])
def resume_profile(teddy: Teddy, name: str) -> Paused:
    """`paused_until` is set if the pause of all profiles still holds."""
    return Paused(paused_until=control.resume(teddy, name))


@router.post("/profiles/{name}/resolve", dependencies=[CONTROL])
def resolve(teddy: Teddy, name: str, body: Resolve | None = None) -> Resolution:
    """Ends a pending handoff or an uncertain batch. It never sends anything."""
    body = body or Resolve()
    return control.resolve(teddy, name, body.decision, body.run_id)


@router.post("/pause", dependencies=[CONTROL])
def pause_all(teddy: Teddy, body: Pause | None = None) -> Paused:
    return Paused(paused_until=control.pause(teddy, None, body.duration if body else None))


@router.post("/resume", dependencies=[CONTROL])
def resume_all(teddy: Teddy) -> Paused:
    return Paused(paused_until=control.resume(teddy, None))
