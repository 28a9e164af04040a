"""A profile's tokens and embed links, for the admin."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from teddy.contracts.access import NewToken, TokenRequest
from teddy.operations import access
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.profile import local_now
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import only_admin

router = APIRouter(prefix="/profiles/{name}/tokens", dependencies=[Depends(only_admin)])


@router.get("")
def tokens(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name, made=None)


@router.post("")
def create(
    request: Request, teddy: Teddy, name: str, wanted: Annotated[TokenRequest, Form()]
) -> Response:
    return _page(request, teddy, name, access.create_token(teddy, name, wanted))


@router.post("/{token_id}/revoke")
def revoke(teddy: Teddy, name: str, token_id: str) -> Response:
    access.revoke_token(teddy, name, token_id)
    return see(f"/profiles/{name}/tokens", done="revoked")


def _page(request: Request, teddy: Runtime, name: str, made: NewToken | None) -> Response:
    listed, now = access.list_tokens(teddy, name), local_now(teddy, name)
    return page(request, "tokens.html", name=name, now=now, tokens=listed, made=made)
