"""Showing, saving and trying the chat model's endpoint and the relay's upstream."""

import asyncio

import httpx2

from teddy.contracts.relay import SavedEndpoint
from teddy.contracts.values import Contract
from teddy.errors import Conflict, Invalid
from teddy.models.upstream import Upstream
from teddy.queues import Service
from teddy.runs import saved_endpoints, switches
from teddy.runs.rules import descriptions
from teddy.runs.saved_endpoints import Which
from teddy.runtime import Runtime

_PATIENCE_SECONDS = 20


class EndpointView(Contract):
    url: str | None
    model: str | None
    has_key: bool
    is_saved: bool
    variables: list[str]
    """Those of the environment that set it. They win over what is saved."""


def show(runtime: Runtime, which: Which) -> EndpointView:
    settings = runtime.settings
    url = getattr(settings, f"{which}_url")
    return EndpointView(
        url=url and str(httpx2.URL(str(url)).copy_with(userinfo=b"")),
        model=settings.model if url and which == "model" else None,
        has_key=bool(getattr(settings, f"{which}_api_key")),
        is_saved=getattr(runtime.saved, which) is not None,
        variables=saved_endpoints.variables_of(which),
    )


def save(runtime: Runtime, which: Which, endpoint: SavedEndpoint | None) -> None:
    """With no key, the present one stays, unless the address changes."""
    if variables := saved_endpoints.variables_of(which):
        raise Conflict(f"{variables[0]} is set, and the environment wins")
    if endpoint and endpoint.url.username:
        raise Invalid.at("url", "give the key in its own field, and not in the address")
    key = getattr(runtime.settings, f"{which}_api_key")
    if endpoint and key and endpoint.url == getattr(runtime.settings, f"{which}_url"):
        endpoint = endpoint.model_copy(update={"key": endpoint.key or key.get_secret_value()})
    with runtime.db.write() as tx:
        saved_endpoints.save(tx, saved_endpoints.load(tx).model_copy(update={which: endpoint}))
        saved_endpoints.take_up(runtime, tx)
        if which == "model":
            switches.close_breaker(tx)
    runtime.nudge(Service.PROPOSAL)


def trouble(runtime: Runtime, which: Which) -> str | None:
    """Tries it with nobody's text, and names the cause if that fails."""
    upstream = Upstream.of_chat(runtime.settings)
    if upstream is None or (which == "model" and runtime.settings.model_url is None):
        return "No address is set."
    return asyncio.run(_of_the_model(runtime) if which == "model" else _of_the_relay(upstream))


async def _of_the_model(runtime: Runtime) -> str | None:
    from teddy.models.endpoint import Endpoint

    async with Endpoint(runtime.settings) as endpoint:
        failure = await endpoint.downtime()
    if failure is None or failure.downtime is None:
        return None
    status = f" It answered {failure.http_status}." if failure.http_status else ""
    return f"{descriptions.DOWNTIMES[failure.downtime].sentence}{status}"


async def _of_the_relay(upstream: Upstream) -> str | None:
    try:
        async with (
            asyncio.timeout(_PATIENCE_SECONDS),
            upstream.client() as client,
            client.stream("GET", upstream.url("models")) as reply,
        ):
            status, is_json = reply.status_code, "json" in reply.headers.get("content-type", "")
    except (httpx2.HTTPError, TimeoutError):
        return "Nothing answers at that address."
    if status in (401, 403):
        return f"It refuses the key. It answered {status}."
    wrong = f"It lists no models there, and answered {status}. The address often ends in /v1."
    return None if status == 200 and is_json else wrong
