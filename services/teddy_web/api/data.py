"""Forgetting."""

from fastapi import APIRouter

from teddy.operations import forgetting
from teddy.operations.forgetting import Forgotten
from teddy_web.access import CONTROL, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["data"])


@router.post("/forget", dependencies=[CONTROL])
def forget(teddy: Teddy, name: str) -> Forgotten:
    """Cancels open work, and deletes the conversations and all that came of them, for good."""
    return forgetting.forget(teddy, name)
