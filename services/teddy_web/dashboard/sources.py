"""One exchange in its conversation, erasing either, and the export of them all."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from teddy.contracts.access import Scope
from teddy.errors import NotFound
from teddy.operations import erasing, recall
from teddy_web import export
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import link, page, see
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}", dependencies=[needs(Scope.RECALL)])

_CONTROL = needs(Scope.CONTROL)


@router.get("/export", dependencies=[needs(Scope.LORE)])
def download(teddy: Teddy, name: str) -> Response:
    return export.download(teddy, name)


@router.get("/sources/{source_id}")
def exchange(request: Request, teddy: Teddy, name: str, source_id: str) -> Response:
    found = recall.exchange(teddy, name, source_id)
    return page(request, "exchange.html", name=name, now=local_now(request, teddy), found=found)


@router.get("/sources/{source_id}/delete", dependencies=[_CONTROL])
def ask(request: Request, teddy: Teddy, name: str, source_id: str, whole: bool = False) -> Response:
    return page(
        request,
        "erase.html",
        name=name,
        now=local_now(request, teddy),
        what="conversation" if whole else "exchange",
        erasure=erasing.source(teddy, name, source_id, whole=whole, dry_run=True),
        action=link(request.url.path, whole=whole),
        back=request.url.path.removesuffix("/delete"),
    )


@router.post("/sources/{source_id}/delete", dependencies=[_CONTROL])
def delete(teddy: Teddy, name: str, source_id: str, whole: bool = False) -> Response:
    with suppress(NotFound):  # The second tap of two.
        erasing.source(teddy, name, source_id, whole=whole)
    return see(f"/profiles/{name}/recall", done="erased")
