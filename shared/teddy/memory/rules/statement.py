"""A statement: one time that something was said."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property

from teddy.contracts.memory import By
from teddy.contracts.statements import Fields, Timing
from teddy.language import timing
from teddy.language.digests import gist_digest

Moment = tuple[datetime, int]

_AFTER_EVERY_SOURCE = 2**63


@dataclass(eq=False)
class Statement:
    text: str
    by: By
    source_ids: tuple[str, ...]
    """Oldest first."""
    first_at: datetime
    said_at: datetime
    zone: tzinfo
    asked: str | None = None
    fields: Fields | None = None
    """None until a reader has given them."""
    set_dates: Timing | None = None
    """Those that the owner set, or that came with an export."""
    times_noted: int | None = None
    """Only for an entry from before statements were kept, which this one stands for."""
    id: int = 0
    entry_id: int = 0

    @cached_property
    def timing(self) -> Timing:
        """No reader changes the dates of what the owner wrote."""
        fields = None if self.by is By.OWNER else self.fields
        local = self.said_at.astimezone(self.zone)
        return self.set_dates or timing.of(self.text, fields, local)

    @cached_property
    def gist(self) -> str:
        return gist_digest(f"{self.asked or ''} {self.text}")

    @property
    def moment(self) -> Moment:
        return moment_of(self.by, self.said_at, self.source_ids)

    @property
    def place(self) -> tuple[Moment, str, str, tuple[str, ...]]:
        """Sorts statements alike, in whichever order they were stored."""
        return self.moment, self.text, self.by, self.source_ids


def moment_of(by: str, said_at: datetime, source_ids: tuple[str, ...]) -> Moment:
    """An export without times gives a whole conversation one, and its ids keep the order."""
    if by == By.OWNER:
        return said_at, _AFTER_EVERY_SOURCE
    latest = source_ids[-1] if source_ids else ""
    return said_at, int(latest) if latest.isdecimal() else 0
