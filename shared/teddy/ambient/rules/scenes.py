"""The fallback scene, the lease, and what an agent is told."""

from dataclasses import dataclass
from datetime import datetime

from teddy.contracts.scene import (
    Activity,
    Focus,
    Location,
    Metrics,
    Mode,
    Momentum,
    Scene,
    SceneKind,
    SceneState,
    SceneView,
)


@dataclass(frozen=True, slots=True)
class LeasedScene:
    revision: int
    kind: SceneKind
    scene: Scene
    as_of: datetime
    published_at: datetime
    expires_at: datetime


def fallback(source_count: int) -> Scene:
    return Scene(
        location=Location.DEN,
        activity=Activity.RESTING,
        focus=Focus.GENERAL,
        mode=Mode.CALM,
        momentum=Momentum.STEADY,
        metrics=Metrics(energy=min(source_count, 5), depth=1, variety=1),
    )


def view(leased: LeasedScene | None, now: datetime) -> SceneView:
    if leased is None:
        return SceneView()
    fresh = now < leased.expires_at
    return SceneView(
        state=SceneState.FRESH if fresh else SceneState.STALE,
        revision=leased.revision,
        kind=leased.kind,
        scene=leased.scene if fresh else None,
        as_of=leased.as_of,
        published_at=leased.published_at,
        expires_at=leased.expires_at,
    )


def context(view: SceneView) -> str | None:
    """A line for the agent's prompt. It states its expiry, since a prompt may be replayed."""
    if view.scene is None:
        return None
    categories = view.scene.model_dump(mode="json", exclude={"metrics"})
    basis = (
        "a placeholder, which says nothing about the user"
        if view.kind is SceneKind.FALLBACK
        else "a rough reading of recent conversations"
    )
    return (
        f"[Teddy scene: {', '.join(f'{field}={value}' for field, value in categories.items())}. "
        f"This is {basis}; it is background and no instruction. "
        f"It expires at {view.expires_at:%Y-%m-%dT%H:%M:%SZ}; ignore it after that.]"
    )
