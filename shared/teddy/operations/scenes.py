"""Reading the scene, and keeping the field book."""

from teddy.ambient import scenes
from teddy.contracts.memory import Entry
from teddy.contracts.scene import SceneView
from teddy.contracts.values import Contract
from teddy.errors import NotFound
from teddy.memory import lore
from teddy.profiles import profiles
from teddy.runtime import Runtime


class FieldBook(Contract):
    items: list[Entry]
    next: int | None


def scene(runtime: Runtime, name: str) -> SceneView:
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        return scenes.views(tx, [profile.id], tx.now())[profile.id]


def field_book(
    runtime: Runtime, name: str, limit: int | None = None, before: int | None = None
) -> list[Entry]:
    with runtime.db.read() as tx:
        return lore.page(tx, profiles.get(tx, name).id, limit, before)


def field_book_page(runtime: Runtime, name: str, limit: int, cursor: int | None) -> FieldBook:
    entries = field_book(runtime, name, limit + 1, cursor)
    return FieldBook(items=entries[:limit], next=entries[limit - 1].id if entries[limit:] else None)


def delete_lore(runtime: Runtime, name: str, entry_id: int) -> None:
    with runtime.db.write() as tx:
        if not lore.remove(tx, profiles.get(tx, name, lock=True).id, entry_id):
            raise NotFound(f"the field book has no entry {entry_id}")
