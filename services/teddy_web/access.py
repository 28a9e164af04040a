"""Who may call a route. A route names what it needs: `dependencies=[STATUS]`."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from teddy.contracts.access import Grant, Scope
from teddy.errors import Forbidden
from teddy.operations import access
from teddy.runtime import Runtime

NO_TOKEN = (401, "a valid bearer token is needed", {"WWW-Authenticate": "Bearer"})

_bearer = HTTPBearer(auto_error=False)


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Teddy = Annotated[Runtime, Depends(_runtime)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def caller_of(teddy: Teddy, given: Bearer) -> Grant:
    """The API takes no cookie, so no other site can make a browser call it."""
    if given and (grant := access.grant_of_token(teddy, given.credentials)):
        return grant
    raise HTTPException(*NO_TOKEN)


async def _caller(request: Request, teddy: Teddy, given: Bearer) -> Grant:
    admitted: Grant | None = getattr(request.state, "caller", None)
    return admitted or await run_in_threadpool(caller_of, teddy, given)


Caller = Annotated[Grant, Depends(_caller)]


def require_profile(grant: Grant, profile: str | None) -> None:
    """The refusal is the same whether or not the profile exists."""
    if not grant.reaches(profile):
        raise Forbidden("this token reaches only its own profile")


def require(grant: Grant, scope: Scope, profile: str | None) -> None:
    require_profile(grant, profile)
    if scope not in grant.scopes:
        raise Forbidden(f"this needs a token with the scope {scope}")


def require_admin(grant: Grant, what: str = "this") -> None:
    if not grant.admin:
        raise Forbidden(f"{what} needs the admin token")


def require_for_settings(grant: Grant, changes: Mapping[str, Any] | None) -> None:
    """Beyond the scope control."""
    match changes:
        case {"dreaming": {"channel": _}}:
            require_admin(grant, "setting a channel")


def _needs(scope: Scope) -> Any:
    """The scope on the profile that the path names, or on all profiles if it names none."""

    async def check(request: Request, caller: Caller) -> None:
        require(caller, scope, request.path_params.get("name"))

    return Depends(check)


async def _admin(caller: Caller) -> None:
    require_admin(caller)


ANY_TOKEN = Depends(_caller)
INGEST = _needs(Scope.INGEST)
SCENE = _needs(Scope.SCENE)
LORE = _needs(Scope.LORE)
STATUS = _needs(Scope.STATUS)
CONTROL = _needs(Scope.CONTROL)
RECALL = _needs(Scope.RECALL)
CHAT = _needs(Scope.CHAT)
METRICS = _needs(Scope.METRICS)
ADMIN = Depends(_admin)
