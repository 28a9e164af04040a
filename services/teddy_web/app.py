"""The web application."""

from importlib.metadata import version

from fastapi import FastAPI

from teddy import home
from teddy.runtime import Runtime
from teddy_web import problems
from teddy_web.api import control, data, health, messages, profiles, runs, scenes, tokens
from teddy_web.limits import BodyLimit


def create_app(runtime: Runtime) -> FastAPI:
    # The stock documentation pages load scripts from another host, and the stock schema route
    # takes no token.
    app = FastAPI(
        title="Teddy", version=version("teddy"), openapi_url=None, responses=problems.SHAPES
    )
    app.state.runtime = runtime
    home.admin_token(runtime.settings)  # Made now, or two first requests might each make one.
    app.add_middleware(BodyLimit)
    problems.install(app)
    for routes in (health, profiles, messages, scenes, runs, control, tokens, data):
        app.include_router(routes.router)
    return app
