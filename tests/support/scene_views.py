"""Scenes as a consumer sees them."""

from datetime import timedelta

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView

QUIET_DEN = {
    "location": "den",
    "activity": "resting",
    "focus": "general",
    "mode": "calm",
    "momentum": "steady",
}


def fresh_view(now, lease=timedelta(hours=1), kind=SceneKind.PROPOSAL, **chosen):
    """The quiet den, but for the categories and metrics that are chosen."""
    metrics = {name: chosen.pop(name, 1) for name in Metrics.model_fields}
    scene = Scene.model_validate(QUIET_DEN | chosen | {"metrics": metrics})
    return SceneView(state=SceneState.FRESH, kind=kind, scene=scene, expires_at=now + lease)
