"""Ambient's contract with a proposer: a packet goes in, a proposal comes out."""

import json
import re
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from teddy.contracts.scene import Scene
from teddy.contracts.values import Contract, Instant

SIDE_LENGTH = 2_000
"""The most of a side that a packet, a brief or a recalled source holds."""
LORE_LENGTH = 280
LORE_ENTRIES = 3
GAP = " […] "


def both_ends(text: str, length: int) -> str:
    """A longer text loses its middle, and no word is cut in two."""
    if len(text) <= length:
        return text
    start, end = text[: (length - len(GAP)) * 3 // 5], text[-((length - len(GAP)) * 2 // 5) :]
    return re.sub(r"\s\S{0,80}\Z", "", start) + GAP + re.sub(r"\A\S{0,80}\s", "", end)


class Source(Contract):
    """One finished exchange."""

    id: str
    completed_at: Instant
    user: str
    assistant: str

    def shortened(self) -> Self:
        if max(len(self.user), len(self.assistant)) <= SIDE_LENGTH:
            return self
        sides = {
            side: both_ends(getattr(self, side), SIDE_LENGTH) for side in ("user", "assistant")
        }
        return self.model_copy(update=sides)


class Packet(Contract):
    """The claimed sources, oldest first."""

    execution_id: str
    sources: Annotated[tuple[Source, ...], Field(min_length=1)]

    @property
    def source_ids(self) -> tuple[str, ...]:
        return tuple(source.id for source in self.sources)

    def canonical(self) -> str:
        """RFC 8785's form, which for strings under ASCII keys is what `json` writes, faster."""
        plain = self.model_dump(mode="json")
        return json.dumps(plain, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


class LoreEntry(Contract):
    text: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, min_length=1, max_length=LORE_LENGTH, pattern=r"^[^\x00]*$"
        ),
    ]
    source_ids: Annotated[tuple[str, ...], Field(min_length=1)]


class Proposal(Contract):
    execution_id: str
    source_ids: tuple[str, ...]
    scene: Scene
    lore: Annotated[tuple[LoreEntry, ...], Field(max_length=LORE_ENTRIES)] = ()
