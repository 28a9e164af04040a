"""Searching what was said. The form is posted, so that no query stands in an address."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from teddy.contracts.access import Scope
from teddy.contracts.recall import LONGEST_QUERY, Query
from teddy.language.excerpts import excerpt
from teddy.operations import recall
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import page
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}/recall", dependencies=[needs(Scope.RECALL)])


@router.get("")
def form(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name, None)


@router.post("")
def search(request: Request, teddy: Teddy, name: str, asked: Annotated[Query, Form()]) -> Response:
    return _page(request, teddy, name, asked)


def _page(request: Request, teddy: Runtime, name: str, asked: Query | None) -> Response:
    return page(
        request,
        "recall.html",
        name=name,
        now=local_now(request, teddy),
        query=asked.query if asked else "",
        longest=LONGEST_QUERY,
        found=asked and recall.recall(teddy, name, asked),
        caveat=recall.caveat(teddy, name),
        excerpt=excerpt,
    )
