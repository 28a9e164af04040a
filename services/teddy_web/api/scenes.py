"""The scene."""

from datetime import datetime

from fastapi import APIRouter

from teddy.ambient.rules.scenes import context
from teddy.contracts.scene import SceneState, SceneView
from teddy.contracts.values import Contract
from teddy.operations import scenes
from teddy_web.access import SCENE, Teddy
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
