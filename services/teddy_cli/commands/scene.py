"""`scene`."""

from datetime import tzinfo
from typing import TYPE_CHECKING

import typer

from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say, say_fields, say_json, when

if TYPE_CHECKING:
    from teddy.contracts.scene import SceneView

app = typer.Typer()


@app.command()
def scene(profile: Profile = DEFAULT_PROFILE, as_json: AsJson = False) -> None:
    """Show the current scene."""
    from teddy.operations import profiles, scenes

    view = scenes.scene(runtime := connect(), profile)
    say_json(view) if as_json else say_scene(view, profiles.zone(runtime, profile))


def say_scene(view: "SceneView", zone: tzinfo | None = None) -> None:
    if view.revision is None:
        return say("No scene yet. One follows the first finished conversation, while Teddy is up.")
    if view.scene is None:
        return say(f"The scene is stale: its lease ended {when(view.expires_at, zone)}.")
    until = when(view.expires_at, zone)
    say_fields(
        {
            **view.scene.model_dump(exclude={"metrics"}),
            "metrics": ", ".join(f"{name} {level}" for name, level in view.scene.metrics),
            "lease": f"fresh until {until} ({view.kind}, revision {view.revision})",
        }
    )
