"""Store only the settings that were set.

The defaults were stored too, so a value that equals its default is taken not to have been set.
"""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_DEFAULTS = {
    "timezone": None,
    "ambient": {"min_interval": 300, "batch_size": 5},
    "dreaming": {
        "schedule": "0 9,14,19 * * *",
        "jitter": 600,
        "quiet_hours": "22:00-08:00",
        "daily_limit": 2,
        "cooldown": 14_400,
        "idle_for": 1_800,
        "max_unanswered": 2,
        "confirm_within": 72_000,
        "instructions": "",
        "channel": None,
    },
}


def upgrade() -> None:
    connection, changes = op.get_bind(), []
    for id, settings in connection.execute(sa.text("SELECT id, settings FROM profiles")):
        try:
            chosen = _without(_DEFAULTS, json.loads(settings))
        except (TypeError, ValueError):  # Damage is for `validate` to name.
            continue
        changes.append({"id": id, "settings": json.dumps(chosen, separators=(",", ":"))})
    if changes:
        connection.execute(
            sa.text("UPDATE profiles SET settings = :settings WHERE id = :id"), changes
        )


def _without(defaults: Any, settings: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(settings, dict)):
        return settings
    return {
        key: _without(defaults.get(key), value)
        for key, value in settings.items()
        if (key, value) not in defaults.items()
    }
