"""Recall, and the context for a turn. Both are posted, so that no text stands in an address."""

from fastapi import APIRouter

from teddy.contracts.recall import Query, Recalled, Turn, TurnContext
from teddy.operations import recall
from teddy_web.access import LORE, RECALL, SCENE, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["recall"])


@router.post("/recall", dependencies=[RECALL])
def post_recall(teddy: Teddy, name: str, asked: Query) -> Recalled:
    """The entries and exchanges that best answer a query."""
    return recall.recall(teddy, name, asked)


@router.post("/context", dependencies=[SCENE, LORE])
def post_context(teddy: Teddy, name: str, turn: Turn) -> TurnContext:
    """What the agent should know as it answers this message."""
    return recall.context_for(teddy, name, turn)
