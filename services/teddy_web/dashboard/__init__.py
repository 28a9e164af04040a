"""The pages. They are rendered on the server, and work without their scripts."""

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from teddy_web.dashboard import (
    agenda,
    chat_app,
    endpoints,
    field_book,
    first_steps,
    fleet,
    journal,
    login,
    portrait,
    profile,
    recall,
    screen,
    settings,
    several_entries,
    sources,
    tokens,
)
from teddy_web.dashboard.uploads import Uploads
from teddy_web.dashboard.visitors import refuse_other_sites
from teddy_web.rates import LOGINS_A_MINUTE, RateLimit

_PAGES = (
    login,
    fleet,
    profile,
    first_steps,
    settings,
    several_entries,
    field_book,
    portrait,
    recall,
    sources,
    agenda,
    journal,
    screen,
    tokens,
    endpoints,
    chat_app,
)


def install(app: FastAPI) -> None:
    app.state.logins = RateLimit(LOGINS_A_MINUTE)
    app.state.uploads = Uploads()
    app.state.just_made = tokens.JustMade()
    guards = [Depends(refuse_other_sites)]
    for pages in _PAGES:
        app.include_router(pages.router, dependencies=guards, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[(__name__, "static")]))
