"""An export keeps every edit and regeneration. The conversation is the branch that was showing."""

from collections.abc import Mapping


def branch(parents: Mapping[str, str | None], leaf: str | None) -> list[str]:
    """The keys from the root to `leaf`. A missing parent or a loop ends the walk back."""
    walked: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in walked:
        walked[leaf] = None
        leaf = parents[leaf]
    return list(reversed(walked))
