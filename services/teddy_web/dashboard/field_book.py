"""The field book. It is content, so it has a page and a scope of its own."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from teddy.contracts.access import Scope
from teddy.operations import scenes
from teddy_web.access import Teddy
from teddy_web.dashboard.profile import local_now
from teddy_web.dashboard.rendering import page, see
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}/lore", dependencies=[needs(Scope.LORE)])

_PAGE_SIZE = 60

Cursor = Annotated[int | None, Query(ge=1, le=2**53)]


@router.get("")
def entries(request: Request, teddy: Teddy, name: str, cursor: Cursor = None) -> Response:
    found = scenes.field_book(teddy, name, _PAGE_SIZE + 1, cursor)
    return page(
        request,
        "field_book.html",
        name=name,
        now=local_now(teddy, name),
        entries=found[:_PAGE_SIZE],
        cursor=cursor,
        older=found[_PAGE_SIZE - 1].id if found[_PAGE_SIZE:] else None,
    )


@router.post("/{entry_id}/delete")
def delete(teddy: Teddy, name: str, entry_id: int, cursor: Cursor = None) -> Response:
    scenes.delete_lore(teddy, name, entry_id)
    return see(f"/profiles/{name}/lore", cursor=cursor, done="deleted")
