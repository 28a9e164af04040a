"""Exporting and forgetting."""

from fastapi import APIRouter, Request, Response

from teddy.operations import forgetting
from teddy.operations.forgetting import Forgotten
from teddy_web import export
from teddy_web.access import CONTROL, LORE, RECALL, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["data"])


@router.get(
    "/export",
    dependencies=[LORE, RECALL],
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def get_export(teddy: Teddy, name: str) -> Response:
    """The field book as Markdown and JSON, and the conversations as an import reads them."""
    return export.download(teddy, name)


@router.post("/forget", dependencies=[CONTROL])
def forget(request: Request, teddy: Teddy, name: str) -> Forgotten:
    """Cancels open work, and deletes the conversations and all that came of them, for good."""
    request.app.state.uploads.drop(name)
    return forgetting.forget(teddy, name)
