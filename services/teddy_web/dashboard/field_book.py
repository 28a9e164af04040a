"""The field book. It is content, so it has a page and a scope of its own."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError

from teddy.contracts.access import Scope
from teddy.contracts.memory import Entry, EntryChanges, Listed, NewEntry
from teddy.contracts.statements import Relation, Topic
from teddy.errors import Conflict, NotFound, TeddyError, describe
from teddy.memory.rules import entry_text
from teddy.operations import erasing, field_book, status
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import Refused, link, page, see
from teddy_web.dashboard.visitors import needs

router = APIRouter(prefix="/profiles/{name}/lore", dependencies=[needs(Scope.LORE)])

_CONTROL = needs(Scope.CONTROL)
_PAGE_SIZE = 60


_TOPICS = {each: each.capitalize() for each in Topic} | {
    Topic.IDENTITY: "Who you are",
    Topic.STYLE: "How you like answers",
}
_RELATIONS = {each: each.capitalize() for each in Relation} | {
    Relation.OWNER: "Me",
    Relation.OTHER: "Someone else",
    Relation.UNKNOWN: "Someone unnamed",
}


class Undo(NamedTuple):
    said: str
    changes: str
    """As JSON, what takes it back."""


class _Place(field_book.Selection):
    """Where the owner is in the book. Every form carries it, so that they stay there."""

    page: int = Field(1, ge=1, le=100_000)

    @property
    def query(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)


class _Typed(BaseModel):
    text: str = ""
    on: str = ""
    until: str = ""
    yearly: bool = False

    @property
    def dates(self) -> dict[str, object]:
        return {"on": self.on or None, "until": self.until or None, "yearly": self.yearly}


Place = Annotated[_Place, Query()]
Typed = Annotated[_Typed, Form()]


@router.get("")
def entries(request: Request, teddy: Teddy, name: str, place: Place) -> Response:
    return show(request, teddy, name, place)


@router.get("/download/{form}")
def download(request: Request, teddy: Teddy, name: str, form: Literal["md", "json"]) -> Response:
    book = field_book.entries(teddy, name, listed=Listed.ALL)
    headers = {"Content-Disposition": f'attachment; filename="field-book.{form}"'}
    if form == "json":
        body = book.model_dump_json(indent=2, exclude={"next"})
        return Response(body, headers=headers, media_type="application/json")
    body = entry_text.markdown(book.items, local_now(request, teddy).tzinfo or UTC)
    return Response(body, headers=headers, media_type="text/markdown")


@router.post("", dependencies=[_CONTROL])
def add(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    def write() -> Entry:
        return field_book.add(teddy, name, NewEntry.model_validate({"text": typed.text}))

    return _saving(write, request, teddy, name, _Place(), "new", typed)


@router.post("/{entry_id}", dependencies=[_CONTROL])
def correct(
    request: Request, teddy: Teddy, name: str, entry_id: int, place: Place, typed: Typed
) -> Response:
    def write() -> Entry:
        old = field_book.entry(teddy, name, entry_id)
        shown = old.model_dump(mode="json", include={"on", "until", "yearly"})
        # Dates that were left alone follow the words.
        given = {"text": typed.text} | ({} if typed.dates == shown else typed.dates)
        return field_book.change(teddy, name, entry_id, EntryChanges.model_validate(given))

    return _saving(write, request, teddy, name, place, str(entry_id), typed)


@router.post("/{entry_id}/pin", dependencies=[_CONTROL])
def pin(
    teddy: Teddy, name: str, entry_id: int, place: Place, pinned: Annotated[bool, Form()]
) -> Response:
    field_book.change(teddy, name, entry_id, EntryChanges(pinned=pinned))
    return back(name, place, "pinned" if pinned else "unpinned", entry_id)


@router.post("/{entry_id}/restore", dependencies=[_CONTROL])
def restore(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    with suppress(NotFound):  # The second tap of two, on a request to forget.
        field_book.change(teddy, name, entry_id, EntryChanges(state="current"))
    return back(name, place, "restored", entry_id)


@router.post("/{entry_id}/dismiss", dependencies=[_CONTROL])
def dismiss(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    field_book.change(teddy, name, entry_id, EntryChanges(state="dismissed"))
    return see(f"/profiles/{name}/lore", f"entry-{entry_id}", **place.query, dismissed=entry_id)


@router.post("/{entry_id}/replace", dependencies=[_CONTROL])
def let_replace(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    with suppress(Conflict):  # What questioned it has gone since.
        field_book.change(teddy, name, entry_id, EntryChanges(state="superseded"))
    return back(name, place, "saved", None)


@router.post("/{entry_id}/confirm", dependencies=[_CONTROL])
def confirm_forgetting(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    field_book.change(teddy, name, entry_id, EntryChanges(state="dismissed"))
    return back(name, place, "saved", None)


@router.post("/{entry_id}/undo", dependencies=[_CONTROL])
def undo(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    with suppress(Conflict):  # The second tap of two.
        field_book.change(teddy, name, entry_id, EntryChanges(undo=True))
    return back(name, place, "undone", entry_id)


@router.get("/{entry_id}/delete")
def ask(request: Request, teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    return page(
        request,
        "erase.html",
        name=name,
        now=local_now(request, teddy),
        what="entry",
        erasure=erasing.entry(teddy, name, entry_id, dry_run=True),
        action=link(request.url.path, **place.query),
        back=f"{link(f'/profiles/{name}/lore', **place.query)}#entry-{entry_id}",
    )


@router.post("/{entry_id}/delete")
def delete(teddy: Teddy, name: str, entry_id: int, place: Place) -> Response:
    with suppress(NotFound):  # The second tap of two.
        erasing.entry(teddy, name, entry_id)
    return back(name, place, "deleted", None)


def _saving(
    write: Callable[[], Entry],
    request: Request,
    teddy: Runtime,
    name: str,
    place: _Place,
    form: str,
    typed: _Typed,
) -> Response:
    try:
        return back(name, place, "saved", write().id)
    except ValidationError as error:
        why = describe({**each, "loc": ()} for each in error.errors())
    except NotFound:
        raise
    except TeddyError as error:
        why = str(error)
    return show(request, teddy, name, place, Refused(form, typed.model_dump(), {"text": why}))


def back(name: str, place: _Place, done: str, entry_id: int | None) -> Response:
    anchor = f"entry-{entry_id}" if entry_id else ""
    return see(f"/profiles/{name}/lore", anchor, **place.query, done=done)


def show(
    request: Request,
    teddy: Runtime,
    name: str,
    place: _Place,
    refused: Refused | None = None,
    undo: Undo | None = None,
) -> Response:
    skipped = (place.page - 1) * _PAGE_SIZE
    found = field_book.page(teddy, name, place, _PAGE_SIZE, skipped)
    if place.page > 1 and not found.entries:
        total = sum(found.counts[state] for state in place.show.states)
        last = max(min(place.page - 1, -(-total // _PAGE_SIZE)), 1)
        return show(request, teddy, name, place.model_copy(update={"page": last}), refused, undo)
    sees_status = Scope.STATUS in request.state.visitor.scopes
    return page(
        request,
        "field_book.html",
        422 if refused else 200,
        name=name,
        now=local_now(request, teddy),
        book=found,
        place=place,
        refused=refused,
        memory=status.profile_status(teddy, name).memory if sees_status else None,
        days=entry_text.days,
        undo=undo,
        here=f"/profiles/{name}/lore",
        may_write=Scope.CONTROL in request.state.visitor.scopes,
        topics=_TOPICS,
        relations=_RELATIONS,
        private_topics=found.private_topics,
    )
