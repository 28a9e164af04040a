"""Reading the scene. The field book has `field_book`, and keeps its first operations here."""

from teddy.ambient import scenes
from teddy.contracts.memory import Entry, FieldBook
from teddy.contracts.scene import SceneView
from teddy.operations.field_book import delete as delete_lore
from teddy.operations.field_book import entries
from teddy.profiles import profiles
from teddy.runtime import Runtime

__all__ = ["FieldBook", "delete_lore", "field_book", "field_book_page", "scene"]


def scene(runtime: Runtime, name: str) -> SceneView:
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        return scenes.views(tx, [profile.id], tx.now())[profile.id]


def field_book(
    runtime: Runtime, name: str, limit: int | None = None, before: int | None = None
) -> list[Entry]:
    return entries(runtime, name, limit=limit, before=before).items


def field_book_page(runtime: Runtime, name: str, limit: int, cursor: int | None) -> FieldBook:
    return entries(runtime, name, limit=limit, before=cursor)
