"""Tokens, and one-time links to the dashboard."""

from fastapi import APIRouter

from teddy.contracts.access import Link, NewToken, Token, TokenRequest
from teddy.contracts.values import Contract
from teddy.operations import access
from teddy_web.access import ADMIN, Caller, Teddy, require_profile

router = APIRouter(prefix="/v1", tags=["access"])


class Tokens(Contract):
    items: list[Token]


@router.post("/profiles/{name}/tokens", status_code=201, dependencies=[ADMIN])
def create_token(teddy: Teddy, name: str, body: TokenRequest) -> NewToken:
    """The reply is the only place where the token ever shows."""
    return access.create_token(teddy, name, body)


@router.get("/profiles/{name}/tokens", dependencies=[ADMIN])
def list_tokens(teddy: Teddy, name: str) -> Tokens:
    return Tokens(items=access.list_tokens(teddy, name))


@router.delete("/profiles/{name}/tokens/{token_id}", status_code=204, dependencies=[ADMIN])
def revoke_token(teddy: Teddy, name: str, token_id: str) -> None:
    access.revoke_token(teddy, name, token_id)


@router.post("/tokens", status_code=201, dependencies=[ADMIN])
def create_token_of_all_profiles(teddy: Teddy, body: TokenRequest) -> NewToken:
    return access.create_token(teddy, None, body)


@router.get("/tokens", dependencies=[ADMIN])
def list_tokens_of_all_profiles(teddy: Teddy) -> Tokens:
    return Tokens(items=access.list_tokens(teddy, None))


@router.delete("/tokens/{token_id}", status_code=204, dependencies=[ADMIN])
def revoke_any_token(teddy: Teddy, token_id: str) -> None:
    access.revoke_token(teddy, None, token_id)


@router.post("/profiles/{name}/login-link", status_code=201)
def create_login_link(teddy: Teddy, caller: Caller, name: str) -> Link:
    """Opens the profile's page once, logged in with the caller's own token."""
    require_profile(caller, name)
    return access.create_link(teddy, caller, name)
