"""Reading the scene."""

from teddy.ambient import scenes
from teddy.contracts.scene import SceneView
from teddy.profiles import profiles
from teddy.runtime import Runtime


def scene(runtime: Runtime, name: str) -> SceneView:
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        return scenes.views(tx, [profile.id], tx.now())[profile.id]
