"""MCP over streamable HTTP. It keeps no session, so any web process can answer any request."""

from functools import lru_cache
from typing import TYPE_CHECKING

from fastapi import APIRouter, Request, Response
from starlette.types import Receive, Scope, Send

from teddy.contracts import access
from teddy.contracts.profile import DEFAULT_PROFILE
from teddy.operations import profiles
from teddy.runtime import Runtime
from teddy_web.access import Caller, Teddy, require_profile

if TYPE_CHECKING:
    from mcp.server import MCPServer

router = APIRouter(include_in_schema=False)


@router.post("/mcp")
@router.post("/v1/profiles/{name}/mcp")
def serve(request: Request, teddy: Teddy, caller: Caller) -> Response:
    name = request.path_params.get("name") or caller.profile or DEFAULT_PROFILE
    require_profile(caller, name)
    profiles.show(teddy, name)
    return _Answer(_server(teddy, name, caller.scopes))


@lru_cache(maxsize=64)
def _server(teddy: Runtime, name: str, scopes: frozenset[access.Scope]) -> "MCPServer":
    from teddy.integrations import mcp_server  # The SDK is large, and few installations need it.

    return mcp_server.build(teddy, name, recall=True, write=True, remind=True, scopes=scopes)


class _Answer(Response):
    def __init__(self, server: "MCPServer") -> None:
        super().__init__()
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.transport_security import TransportSecuritySettings

        # No page of another site can have the bearer token, so any host name will do.
        any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        # Called for the session manager that it makes, of which each runs only once.
        self._server.streamable_http_app(
            stateless_http=True, json_response=True, transport_security=any_host
        )
        async with (manager := self._server.session_manager).run():
            await manager.handle_request(scope, receive, send)
