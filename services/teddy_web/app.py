"""The web application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from teddy import home
from teddy.runtime import Runtime
from teddy_web import dashboard, mcp, metrics, problems, reference, relay
from teddy_web.api import (
    agenda,
    chat,
    control,
    data,
    feeds,
    field_book,
    health,
    messages,
    outbox,
    profiles,
    recall,
    reminders,
    runs,
    scenes,
    sources,
    status,
    tokens,
)
from teddy_web.headers import DefaultHeaders
from teddy_web.limits import BodyLimits
from teddy_web.rates import TokenLimits
from teddy_web.relay.passing import Relays
from teddy_web.token_check import Admission


def create_app(runtime: Runtime) -> FastAPI:
    # The stock documentation pages load scripts from another host, and the stock schema route
    # takes no token.
    app = FastAPI(
        title="Teddy", version=version("teddy"), openapi_url=None, responses=problems.SHAPES
    )
    app.state.runtime = runtime
    home.admin_token(runtime.settings)  # Made now, or two first requests might each make one.
    app.state.rates = TokenLimits(runtime.settings.requests_per_minute)
    app.state.relays = Relays()
    app.add_middleware(BodyLimits)
    app.add_middleware(Admission)
    app.add_middleware(DefaultHeaders)
    app.add_middleware(GZipMiddleware, minimum_size=2_000, compresslevel=5)
    problems.install(app)
    for routes in (
        health,
        reference,
        metrics,
        profiles,
        messages,
        feeds,
        scenes,
        field_book,
        recall,
        sources,
        agenda,
        reminders,
        chat,
        outbox,
        status,
        runs,
        control,
        tokens,
        data,
        relay,
        mcp,
    ):
        app.include_router(routes.router)
    dashboard.install(app)
    return app
