"""Dreaming's journal, and what the owner thinks of a message."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.dreaming import Feedback
from teddy.operations import journal, profiles
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}")

_RECALL = needs(Scope.RECALL)
_PAGE_SIZE = 25

Cursor = Annotated[str | None, Query(max_length=64)]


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
