"""From an empty profile to a first message."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from teddy.agents import registry
from teddy.agents.agent import Connectable
from teddy.contracts.access import Grant, Scope
from teddy.errors import TeddyError
from teddy.operations import agenda, field_book, preview, profiles, status
from teddy.runtime import Runtime
from teddy_web import limits
from teddy_web.access import Teddy, require
from teddy_web.dashboard import settings
from teddy_web.dashboard.rendering import Refused, Typed, page, see
from teddy_web.dashboard.visitors import Visitor, needs

router = APIRouter(prefix="/profiles/{name}", dependencies=[needs(Scope.CONTROL)])

_SHOWN_ENTRIES = 6


@router.get("/start")
def steps(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name)


@router.post("/start")
def take_step(
    request: Request, teddy: Teddy, visitor: Visitor, name: str, typed: Typed
) -> Response:
    if typed.get("form") == "rehearsal":
        require(visitor, Scope.LORE, name)
        return _page(request, teddy, name, rehearsed=True)
    if refused := settings.save(teddy, visitor, name, typed):
        return _page(request, teddy, name, refused)
    return see(f"/profiles/{name}/start", typed["form"], done="set")


@router.post("/upload", dependencies=[needs(Scope.INGEST)])
async def upload(request: Request, teddy: Teddy, name: str) -> Response:
    """The body is read only now that the visitor is known, and goes to disk as it comes."""
    await run_in_threadpool(profiles.show, teddy, name)
    try:
        file = await _received(request, teddy.settings.upload_limit_mb)
        start = request.app.state.uploads.start
        await run_in_threadpool(start, teddy, name, (file.filename or "")[:200], file.file)
    except TeddyError as error:
        refused = Refused("upload", {}, {"file": str(error)})
        return await run_in_threadpool(_page, request, teddy, name, refused)
    return see(f"/profiles/{name}/start", "upload")


@router.post("/notes", dependencies=[needs(Scope.INGEST), needs(Scope.LORE)])
def take_notes(request: Request, teddy: Teddy, name: str) -> Response:
    if upload := request.app.state.uploads.of(teddy, name):
        taken, upload.notes = upload.notes, []
        field_book.take_notes(teddy, name, taken, teddy.db.now())
    return see(f"/profiles/{name}/start", "upload")


def too_large(most_mb: int) -> str:
    return (
        f"the file is over the limit of {most_mb:,} MB; unpack it, and give its conversations.json"
    )


async def _received(request: Request, most_mb: int) -> UploadFile:
    limits.allow_file(request.scope, most_mb << 20)
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise TeddyError("choose a file")
    try:
        file = (await request.form(max_files=1, max_fields=1)).get("file")
    except HTTPException as error:
        raise TeddyError(too_large(most_mb) if error.status_code == 413 else error.detail) from None
    except OSError as error:
        raise TeddyError(f"the file cannot be held on the server: {error.strerror}") from None
    if not (isinstance(file, UploadFile) and file.filename):
        raise TeddyError("choose a file")
    return file


def _page(
    request: Request,
    teddy: Runtime,
    name: str,
    refused: Refused | None = None,
    *,
    rehearsed: bool = False,
) -> Response:
    visitor: Grant = request.state.visitor
    may, most_mb = visitor.scopes.__contains__, teddy.settings.upload_limit_mb
    return page(
        request,
        "start.html",
        422 if refused else 200,
        **settings.for_forms(request, teddy, name),
        refused=refused,
        has_conversations=profiles.has_conversations(teddy, name),
        upload=may(Scope.INGEST) and request.app.state.uploads.of(teddy, name),
        most_bytes=most_mb << 20,
        too_large=too_large(most_mb),
        agents=[each for each in registry.known().values() if isinstance(each, Connectable)],
        status=may(Scope.STATUS) and status.profile_status(teddy, name),
        book=may(Scope.LORE)
        and field_book.page(teddy, name, field_book.Selection(listed=True), _SHOWN_ENTRIES),
        rehearsed=rehearsed,
        has_agenda=rehearsed and agenda.items(teddy, name).items,
        first=rehearsed and preview.next_message(teddy, name),
    )
