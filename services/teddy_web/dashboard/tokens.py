"""Tokens and embed links, for the admin: one profile's, or every one."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, Field, ValidationError

from teddy.contracts.access import NewToken, TokenRequest
from teddy.errors import Invalid, NotFound
from teddy.operations import access
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import PageNumber, Refused, page, see
from teddy_web.dashboard.visitors import only_admin

router = APIRouter(dependencies=[Depends(only_admin)])

_PAGE_SIZE = 50
_ONE_TAP_SECONDS = 10


class JustMade:
    """A form that is sent twice in a moment makes one token, and both answers show it."""

    def __init__(self) -> None:
        self._made: dict[str, tuple[float, NewToken]] = {}
        self._lock = threading.Lock()

    def once(self, form_id: str, make: Callable[[], NewToken]) -> NewToken:
        with self._lock:
            now = time.monotonic()
            self._made = {id: each for id, each in self._made.items() if each[0] > now}
            if form_id not in self._made:
                self._made[form_id] = now + _ONE_TAP_SECONDS, make()
            return self._made[form_id][1]


class _Typed(BaseModel):
    form_id: str = Field(default_factory=secrets.token_hex)
    scopes: list[str] = []
    label: str = ""
    expires_in: str = ""


def _profile(request: Request) -> str | None:
    return request.path_params.get("name")


Whose = Annotated[str | None, Depends(_profile)]


@router.get("/tokens")
@router.get("/profiles/{name}/tokens")
def tokens(request: Request, teddy: Teddy, whose: Whose, page: PageNumber = 1) -> Response:
    return _page(request, teddy, whose, page)


@router.post("/tokens")
@router.post("/profiles/{name}/tokens")
def create(
    request: Request, teddy: Teddy, whose: Whose, typed: Annotated[_Typed, Form()]
) -> Response:
    try:
        wanted = TokenRequest.model_validate(
            typed.model_dump(exclude={"form_id"}, exclude_defaults=True)
        )
    except ValidationError as error:
        causes = Invalid([{**each, "loc": each["loc"][:1]} for each in error.errors()]).causes
        causes |= {} if typed.scopes else {"scopes": "tick at least one thing that it may do"}
        return _page(request, teddy, whose, refused=Refused("token", typed.model_dump(), causes))
    just_made: JustMade = request.app.state.just_made
    made = just_made.once(typed.form_id, lambda: access.create_token(teddy, whose, wanted))
    return _page(request, teddy, whose, made=made)


@router.post("/tokens/{token_id}/revoke")
@router.post("/profiles/{name}/tokens/{token_id}/revoke")
def revoke(teddy: Teddy, whose: Whose, token_id: str) -> Response:
    with suppress(NotFound):  # The second tap of two.
        access.revoke_token(teddy, whose, token_id)
    return see(f"/profiles/{whose}/tokens" if whose else "/tokens", done="revoked")


def _page(
    request: Request,
    teddy: Runtime,
    name: str | None,
    number: int = 1,
    made: NewToken | None = None,
    refused: Refused | None = None,
) -> Response:
    skipped = (number - 1) * _PAGE_SIZE
    if name:
        listed = access.list_tokens(teddy, name)[::-1][skipped:]
    else:
        listed = access.every_token(teddy, _PAGE_SIZE + 1, skipped)
    return page(
        request,
        "tokens.html",
        422 if refused else 200,
        name=name,
        now=local_now(request, teddy),
        tokens=listed[:_PAGE_SIZE],
        number=number,
        more=len(listed) > _PAGE_SIZE,
        made=made,
        refused=refused,
        form_id=secrets.token_hex(),
    )
