"""What the agent is told. The form is posted, so that no message stands in an address."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.recall import LONGEST_MESSAGE, Turn
from teddy.memory.rules.context import Told
from teddy.operations import context
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import page
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}/told", dependencies=[needs(Scope.LORE)])


@router.get("")
def portrait(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name, "", None)


@router.post("", dependencies=[needs(Scope.SCENE)])
def try_a_message(
    request: Request,
    teddy: Teddy,
    name: str,
    message: Annotated[str, Form(max_length=LONGEST_MESSAGE)] = "",
) -> Response:
    may_recall = Scope.RECALL in request.state.visitor.scopes
    told, _ = context.explained(teddy, name, Turn(message=message), excerpts=may_recall)
    return _page(request, teddy, name, message, told)


def _page(request: Request, teddy: Runtime, name: str, message: str, told: Told | None) -> Response:
    drawn, now = context.portrait_of(teddy, name), local_now(request, teddy)
    return page(
        request, "told.html", name=name, now=now, portrait=drawn, message=message, told=told
    )
