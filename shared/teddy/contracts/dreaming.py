"""Dreaming's contract with a chat model: a brief goes in, a draft comes out."""

from typing import Literal

from teddy.contracts.ambient import Source
from teddy.contracts.scene import Scene
from teddy.contracts.values import Contract, Instant

MESSAGE_LENGTH = 600


class Brief(Contract):
    run_id: str
    local_time: str
    scene: Scene | dict[str, None]
    """Empty unless the scene is fresh."""
    sources: tuple[Source, ...]
    lore: tuple[str, ...]
    recent_messages: tuple[str, ...]


class Draft(Contract):
    run_id: str
    decision: Literal["send", "silent"]
    message: str
    source_ids: tuple[str, ...]
    revisit_at: Instant | None = None
