"""The scene and the field book."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from teddy.ambient.rules.scenes import context
from teddy.contracts.scene import SceneState, SceneView
from teddy.contracts.values import Contract
from teddy.operations import scenes
from teddy.operations.scenes import FieldBook
from teddy_web.access import LORE, SCENE, Teddy
from teddy_web.picture import Picture, picture_of

router = APIRouter(prefix="/v1/profiles/{name}", tags=["scene"])


class Context(Contract):
    state: SceneState
    context: str | None
    """A line for the agent's prompt; null unless the scene is fresh."""
    expires_at: datetime | None


@router.get("/scene", dependencies=[SCENE])
def get_scene(teddy: Teddy, name: str) -> SceneView:
    return scenes.scene(teddy, name)


@router.get("/scene.svg", dependencies=[SCENE], response_class=Picture)
def get_picture(teddy: Teddy, name: str) -> Picture:
    """Dimension: one animated picture, which falls asleep by itself when the lease ends."""
    return picture_of(teddy, name)


@router.get("/context", dependencies=[SCENE])
def get_context(teddy: Teddy, name: str) -> Context:
    view = scenes.scene(teddy, name)
    return Context(state=view.state, context=context(view), expires_at=view.expires_at)


@router.get("/lore", dependencies=[LORE])
def get_lore(
    teddy: Teddy,
    name: str,
    cursor: Annotated[int | None, Query(ge=1, le=2**53)] = None,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
) -> FieldBook:
    """Newest first."""
    return scenes.field_book_page(teddy, name, limit, cursor)


@router.delete("/lore/{entry_id}", status_code=204, dependencies=[LORE])
def delete_lore(teddy: Teddy, name: str, entry_id: int) -> None:
    scenes.delete_lore(teddy, name, entry_id)
