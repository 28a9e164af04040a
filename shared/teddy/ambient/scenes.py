"""Published scenes."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from teddy.ambient.rules.scenes import LeasedScene, view
from teddy.ambient.tables import scenes
from teddy.contracts.scene import Scene, SceneKind, SceneView
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles


class Publication(NamedTuple):
    profile_id: int
    run_id: str
    leased: LeasedScene


def publish(tx: Transaction, publications: Sequence[Publication]) -> None:
    rows = [
        {
            "profile_id": profile_id,
            "run_id": run_id,
            "revision": leased.revision,
            "kind": leased.kind,
            "scene": leased.scene.model_dump_json(),
            "as_of": leased.as_of,
            "published_at": leased.published_at,
            "expires_at": leased.expires_at,
        }
        for profile_id, run_id, leased in publications
    ]
    tx.insert_all(scenes, rows)


def views(tx: Transaction, profile_ids: Collection[int], now: datetime) -> dict[int, SceneView]:
    latest = (scenes.c.profile_id == profiles.c.id) & (
        scenes.c.revision == profiles.c.scene_revision
    )
    query = select(scenes).join_from(profiles, scenes, latest).where(profiles.c.id.in_(profile_ids))
    found = {
        row.profile_id: LeasedScene(
            revision=row.revision,
            kind=SceneKind(row.kind),
            scene=Scene.model_validate_json(row.scene),
            as_of=row.as_of,
            published_at=row.published_at,
            expires_at=row.expires_at,
        )
        for row in tx.execute(query)
    }
    return {id: view(found.get(id), now) for id in profile_ids}
