"""The field book."""

from typing import Annotated

from fastapi import APIRouter, Query

from teddy.contracts.memory import Entry, EntryChanges, FieldBook, Listed, NewEntry
from teddy.contracts.recall import LONGEST_QUERY
from teddy.contracts.statements import NAME_LENGTH, Topic
from teddy.operations import erasing, field_book
from teddy_web.access import CONTROL, LORE, Teddy

router = APIRouter(prefix="/v1/profiles/{name}/lore", tags=["field book"])


@router.get("", dependencies=[LORE])
def get_lore(
    teddy: Teddy,
    name: str,
    cursor: Annotated[int | None, Query(ge=1, le=2**53)] = None,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
    state: Listed = Listed.CURRENT,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    topic: Topic | None = None,
    about: Annotated[str, Query(max_length=NAME_LENGTH)] = "",
) -> FieldBook:
    """Newest first. With `q`, the best first, on one page. `about` is a relation or a name."""
    return field_book.entries(
        teddy, name, listed=state, query=q, limit=limit, before=cursor, topic=topic, about=about
    )


@router.post("", status_code=201, dependencies=[LORE, CONTROL])
def add_lore(teddy: Teddy, name: str, new: NewEntry) -> Entry:
    """An entry that already has these words becomes the owner's, and keeps its id."""
    return field_book.add(teddy, name, new)


@router.patch("/{entry_id}", dependencies=[LORE, CONTROL])
def change_lore(teddy: Teddy, name: str, entry_id: int, changes: EntryChanges) -> Entry:
    return field_book.change(teddy, name, entry_id, changes)


@router.delete("/{entry_id}", status_code=204, dependencies=[LORE])
def delete_lore(teddy: Teddy, name: str, entry_id: int) -> None:
    """Erases the entry, and the exchanges that it cites. To keep those, dismiss it instead."""
    erasing.entry(teddy, name, entry_id)
