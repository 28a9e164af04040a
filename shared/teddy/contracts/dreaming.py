"""Dreaming's contract with a writer: a brief goes in, a draft comes out."""

from calendar import SATURDAY
from datetime import date, time, timedelta
from enum import StrEnum, auto
from typing import Literal

from pydantic import AwareDatetime

from teddy.contracts.ambient import Source
from teddy.contracts.memory import By
from teddy.contracts.scene import Scene
from teddy.contracts.statements import Sort
from teddy.contracts.values import Contract, Instant

MESSAGE_LENGTH = 600
REASON_LENGTH = 200
LONGEST_QUIET = timedelta(days=90)
FARTHEST_FOLLOW_UP = timedelta(days=366)


class Phase(StrEnum):
    """Which of an event's two messages this would be. Its own first day counts as before."""

    BEFORE = auto()
    AFTER = auto()


class Feedback(StrEnum):
    GOOD = auto()
    UNWELCOME = auto()


class Doubt(StrEnum):
    """Why an occasion calls for silence, as the journal tells the owner."""

    HUSHED = "you asked not to hear of it"
    GRAVE = "it seems to be a hard occasion"
    BAD_NEWS = "you have had bad news lately"
    SOMEONE_ELSES = "it seems to be somebody else's"
    UNKNOWN_SORT = "it is not clearly one of the occasions on which Teddy writes"
    SAID_TWICE = "it seems to be on the agenda twice"
    CHANGED = "something you said since may have called it off or moved it"
    TOLD = "you may already have said how it went"
    LANGUAGE = "Teddy cannot write in that language without a chat model"
    VAGUE = "its date is too vague"
    NOT_NOW = "this is not the moment"


class Occasion(Contract):
    """An item of the agenda that is due, and has not had its message."""

    id: str
    kind: Literal["event", "follow_up"]
    entry_id: int | None = None
    text: str
    by: By = By.QUOTE
    said_at: AwareDatetime
    """When it was last said, in the owner's zone. A "tomorrow" in `text` may be older."""
    said: str
    """The same in words: "3 days ago, on Monday"."""
    on: date
    """For a yearly event, this turn's date. For a follow-up, the day for which it was booked."""
    until: date | None = None
    yearly: bool = False
    when: str
    """Its distance from today in words: "tomorrow", "ended yesterday"."""
    phase: Phase
    """A follow-up's is `after`, which says nothing of the matter that it follows."""
    raised_before: bool = False
    """Whether Teddy has already written ahead of it."""
    at: time | None = None
    sort: Sort | None = None
    event_name: str | None = None
    before_name: str = ""
    """The word before the name, such as "my", which gives its gender and number."""
    doubt: Doubt | None = None
    sources: tuple[Source, ...] = ()
    """The exchanges that it came from, while they are kept. Each list is oldest first."""
    since: tuple[Source, ...] = ()
    """What was said since that bears on it, by the index."""
    later: tuple[Source, ...] = ()
    """What was said since it first came up, on any subject: the next, nearest and latest."""

    @property
    def is_a_weekend(self) -> bool:
        return self.on.weekday() == SATURDAY and self.until == self.on + timedelta(days=1)


class DatedEntry(Contract):
    """A current entry of the field book."""

    id: int
    text: str
    by: By = By.QUOTE
    said_at: AwareDatetime
    said: str
    on: date | None = None
    until: date | None = None
    yearly: bool = False
    when: str | None = None
    """For an event, its distance from today in words."""


class SentMessage(Contract):
    text: str
    sent_at: AwareDatetime
    sent: str
    """The same in words."""
    answered: bool
    """Whether the owner has written since, and before Teddy's next message."""
    feedback: Feedback | None = None


class Brief(Contract):
    run_id: str
    local_time: str
    scene: Scene | dict[str, None]
    """Empty unless the scene is fresh."""
    sources: tuple[Source, ...]
    """Oldest first: the new exchanges, and those that the occasions came from."""
    lore: tuple[str, ...]
    """The texts of `entries`."""
    recent_messages: tuple[str, ...]
    """The texts of `sent`."""

    timezone: str = "UTC"
    new_source_ids: tuple[str, ...] = ()
    """Those of `sources` on which no run has decided yet."""
    occasions: tuple[Occasion, ...] = ()
    latest: tuple[Source, ...] = ()
    """The owner's latest exchanges, oldest first, even if an earlier run saw them."""
    entries: tuple[DatedEntry, ...] = ()
    """Those that bear on the occasions and on what is new, and then the portrait's."""
    sent: tuple[SentMessage, ...] = ()
    """Oldest first."""
    quiet_lifted_at: AwareDatetime | None = None
    """A request for quiet from before this time no longer holds."""
    quiet_until: AwareDatetime | None = None
    """The end of a later request, if the reader has found one."""

    @property
    def exchanges(self) -> tuple[Source, ...]:
        """Every exchange in the brief, once, oldest first. A draft may cite any of them."""
        about = (s for each in self.occasions for s in (*each.sources, *each.since, *each.later))
        by_id = {source.id: source for source in (*self.sources, *self.latest, *about)}
        return tuple(sorted(by_id.values(), key=lambda source: source.completed_at))

    @property
    def entry_ids(self) -> frozenset[int]:
        """The entries that a draft may cite."""
        of_occasions = (each.entry_id for each in self.occasions if each.entry_id is not None)
        return frozenset((*of_occasions, *(entry.id for entry in self.entries)))


class Draft(Contract):
    """A message rests on at least one source, entry or occasion of its brief."""

    run_id: str
    decision: Literal["send", "silent"]
    message: str
    source_ids: tuple[str, ...]
    revisit_at: Instant | None = None
    """Books a follow-up on what is cited. One that cannot be booked is left out."""

    occasion_id: str | None = None
    """The occasion that the message is about."""
    entry_ids: tuple[int, ...] = ()
    drop: tuple[str, ...] = ()
    """The occasions to take off the agenda for good."""
    quiet_until: Instant | None = None
    """The owner asked to be left alone until then. It is cut to `LONGEST_QUIET`."""
    reason: str = ""
    """For the journal alone, which keeps `REASON_LENGTH` characters of it."""
