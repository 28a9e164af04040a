"""Dreaming's agenda and journal."""

from typing import Annotated

from fastapi import APIRouter, Query

from teddy.contracts.access import Scope
from teddy.contracts.agenda import Agenda, Journal, JournalItem, Opinion
from teddy.operations import agenda, journal
from teddy_web.access import LORE, RECALL, Caller, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["agenda and journal"])


@router.get("/agenda", dependencies=[LORE])
def get_agenda(teddy: Teddy, caller: Caller, name: str) -> Agenda:
    """Soonest first. A follow-up quotes the conversation only to a token that has `recall`."""
    return agenda.items(teddy, name, quoting=Scope.RECALL in caller.scopes)


@router.delete("/agenda/{item_id}", status_code=204, dependencies=[LORE])
def drop_item(teddy: Teddy, caller: Caller, name: str, item_id: str) -> None:
    """Teddy will not bring it up. An event stays in the field book. A reminder needs `control`."""
    agenda.drop(teddy, name, item_id, caller.scopes)


@router.put("/agenda/{item_id}", status_code=204, dependencies=[LORE])
def restore_item(teddy: Teddy, name: str, item_id: str) -> None:
    """Undoes the dropping of an event or a follow-up."""
    agenda.restore(teddy, name, item_id)


@router.get("/journal", dependencies=[RECALL])
def get_journal(
    teddy: Teddy,
    name: str,
    cursor: Annotated[str | None, Query(max_length=64)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Journal:
    """Newest first."""
    return journal.page(teddy, name, limit, cursor)


@router.put("/journal/{run_id}/feedback", dependencies=[RECALL])
def put_feedback(teddy: Teddy, name: str, run_id: str, opinion: Opinion) -> JournalItem:
    """An unwelcome subject is not raised again."""
    return journal.give_feedback(teddy, name, run_id, opinion.feedback)
