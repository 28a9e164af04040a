"""Settings as they are stored: what was set, and any keys that a newer release has put there."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from teddy.contracts.profile import ProfileSettings


@lru_cache(maxsize=1_024)
def read(stored: str) -> ProfileSettings:
    return ProfileSettings.model_validate_json(stored, extra="ignore", context={"extra": "ignore"})


def rewritten(stored: str, settings: ProfileSettings) -> str:
    known = read(stored).model_dump(mode="json")
    kept = _with_unknown(settings.chosen(), json.loads(stored), known)
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))


def _with_unknown(new: Any, old: Any, known: Any) -> Any:
    """The new value, with those keys of the old one that this release does not know."""
    if not all(isinstance(each, Mapping) for each in (new, old, known)):
        return new
    if new.get("kind") != old.get("kind"):  # Another channel has taken its place.
        return new
    kept = {key: value for key, value in old.items() if key not in known}
    return kept | {
        key: _with_unknown(value, old.get(key), known.get(key)) for key, value in new.items()
    }
