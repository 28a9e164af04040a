"""Dreaming's agenda and its journal. Each has a page and a scope of its own."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.dreaming import Feedback
from teddy.errors import NotFound
from teddy.operations import agenda, journal, profiles, status
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import Visitor, needs

router = APIRouter(prefix="/profiles/{name}")

_LORE, _RECALL = needs(Scope.LORE), needs(Scope.RECALL)
_PAGE_SIZE = 25

Cursor = Annotated[str | None, Query(max_length=64)]


@router.get("/agenda", dependencies=[_LORE])
def coming_up(request: Request, teddy: Teddy, visitor: Visitor, name: str) -> Response:
    sees_status = Scope.STATUS in visitor.scopes
    return page(
        request,
        "agenda.html",
        name=name,
        now=local_now(request, teddy),
        items=agenda.items(teddy, name, quoting=Scope.RECALL in visitor.scopes).items,
        dreaming=status.profile_status(teddy, name).dreaming if sees_status else None,
    )


@router.post("/agenda/{item_id}/drop", dependencies=[_LORE])
def drop(teddy: Teddy, name: str, item_id: str) -> Response:
    with suppress(NotFound):  # The second tap of two.
        agenda.drop(teddy, name, item_id)
    return see(f"/profiles/{name}/agenda", done="dropped")


@router.get("/journal", dependencies=[_RECALL])
def written(request: Request, teddy: Teddy, name: str, cursor: Cursor = None) -> Response:
    return page(
        request,
        "journal.html",
        name=name,
        now=local_now(request, teddy),
        journal=journal.page(teddy, name, _PAGE_SIZE, cursor),
        cursor=cursor,
        rehearsing=profiles.show(teddy, name).dreaming["rehearse"],
    )


@router.post("/journal/{run_id}/feedback", dependencies=[_RECALL])
def give_feedback(
    teddy: Teddy,
    name: str,
    run_id: str,
    feedback: Annotated[Feedback | None, Form()] = None,
    cursor: Cursor = None,
) -> Response:
    journal.give_feedback(teddy, name, run_id, feedback)
    return see(f"/profiles/{name}/journal", f"run-{run_id}", cursor=cursor)
