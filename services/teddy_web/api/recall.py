"""Recall, and the context for a turn. Both are posted, so that no text stands in an address."""

from fastapi import APIRouter

from teddy.contracts.access import Scope
from teddy.contracts.recall import Portrait, Query, Recalled, Turn, TurnContext
from teddy.operations import context, recall
from teddy_web.access import LORE, RECALL, SCENE, Caller, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["recall"])


@router.post("/recall", dependencies=[RECALL])
def post_recall(teddy: Teddy, name: str, asked: Query) -> Recalled:
    """The entries and exchanges that best answer a query."""
    return recall.recall(teddy, name, asked)


@router.post("/context", dependencies=[SCENE, LORE])
def post_context(teddy: Teddy, name: str, turn: Turn, caller: Caller) -> TurnContext:
    """What the agent should know as it answers this message. With `recall`, past exchanges too."""
    return context.for_turn(teddy, name, turn, excerpts=Scope.RECALL in caller.scopes)


@router.get("/portrait", dependencies=[LORE])
def get_portrait(teddy: Teddy, name: str) -> Portrait:
    """Who the owner is today, in at most 2,400 characters."""
    return context.portrait_of(teddy, name)
