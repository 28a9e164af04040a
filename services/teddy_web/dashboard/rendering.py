"""Filling in a page's template."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import Field

from teddy.contracts.runs import Category
from teddy.runs import jobs
from teddy.runs.rules import descriptions
from teddy_web.dashboard import advice, wording
from teddy_web.dimension import describe


@dataclass(frozen=True)
class Refused:
    """A form that is shown again, with what was typed and why it was not taken."""

    form: str
    typed: Mapping[str, object]
    errors: Mapping[str, str]
    """By field."""


async def _typed(request: Request) -> dict[str, str]:
    return {key: value for key, value in (await request.form()).items() if isinstance(value, str)}


Typed = Annotated[dict[str, str], Depends(_typed)]
PageNumber = Annotated[int, Field(ge=1, le=100_000)]


def link(path: str, **query: object) -> str:
    given = urlencode({key: value for key, value in query.items() if value})
    return f"{path}?{given}" if given else path


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    advice=advice.advice,
    command=advice.command,
    counted=wording.counted,
    day=wording.day,
    outcome=wording.outcome,
    label=wording.label,
    sentence=wording.sentence,
    span=wording.span,
    when=wording.when,
)
_templates.globals.update(
    categories=[each for each in Category if each is not Category.UNKNOWN],
    describe=describe,
    job_names=lambda: [job.name for job in jobs.every()],
    link=link,
    status_text=descriptions,
)


def page(request: Request, template: str, code: int = 200, /, **context: object) -> HTMLResponse:
    visitor = getattr(request.state, "visitor", None)
    shared = {"request": request, "visitor": visitor, "name": None}
    return HTMLResponse(_templates.get_template(template).render(shared | context), code)


def see(path: str, anchor: str = "", /, **query: object) -> RedirectResponse:
    return RedirectResponse(link(path, **query) + (anchor and f"#{anchor}"), 303)
