"""The pages. They are rendered on the server, and work without their one script."""

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from teddy_web.dashboard import agenda, field_book, fleet, login, profile, recall, screen, tokens
from teddy_web.dashboard.attempts import Attempts
from teddy_web.dashboard.visitors import refuse_other_sites


def install(app: FastAPI) -> None:
    app.state.attempts = Attempts()
    guards = [Depends(refuse_other_sites)]
    for pages in (login, fleet, profile, field_book, recall, agenda, screen, tokens):
        app.include_router(pages.router, dependencies=guards, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[(__name__, "static")]))
