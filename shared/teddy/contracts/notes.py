"""Memory's contract with a reader: claimed sources go in, notes come out."""

from typing import Annotated, Literal

from pydantic import Field

from teddy.contracts.ambient import LoreEntry
from teddy.contracts.statements import (
    NAME_LENGTH,
    About,
    Fields,
    Lasting,
    Link,
    Relation,
    Request,
    Sort,
    Topic,
)
from teddy.contracts.values import Contract, Text

MOST_NOTES = 24
MOST_REPLACED = 4


class Note(LoreEntry):
    """Without a topic, the embedded reader gives it its fields."""

    topic: Topic | None = None
    about: Relation = Relation.OWNER
    name: Annotated[Text, Field(max_length=NAME_LENGTH)] = ""
    lasts: Lasting = Lasting.ALWAYS
    sort: Sort | Literal[""] = ""
    does: Link | Literal["adds"] = "adds"
    entry_ids: Annotated[tuple[int, ...], Field(max_length=MOST_REPLACED)] = ()
    """The shown entries to which it does that."""
    replaces: Annotated[tuple[int, ...], Field(max_length=MOST_REPLACED)] = ()
    """Short for `does` and `entry_ids`."""

    @property
    def links(self) -> dict[int, Link]:
        done = {} if self.does == "adds" else dict.fromkeys(self.entry_ids, Link(self.does))
        return dict.fromkeys(self.replaces, Link.REPLACES) | done

    @property
    def fields(self) -> Fields | None:
        if self.topic is None:
            return None
        return Fields(
            topic=self.topic,
            about=About(relation=self.about, name=self.name.strip() or None),
            lasts=self.lasts,
            sort=self.sort or None,
            change=None if self.does == "adds" else self.does,
            request=Request.FORGET if self.does is Link.FORGETS else None,
        )


class Notes(Contract):
    """A chat model's answer."""

    reading_id: str
    notes: Annotated[tuple[Note, ...], Field(max_length=MOST_NOTES)]


class Quote(Contract):
    text: str
    asked: str | None
    fields: Fields
    source_id: str


class Quotes(Contract):
    """The embedded reader's answer."""

    reading_id: str
    quotes: tuple[Quote, ...]
    unreadable: tuple[str, ...]
    """The ids of sources on which it failed."""
    telling_nothing: tuple[str, ...] = ()
    """Those of which it is sure that they hold no statement."""
    left: tuple[str, ...] = ()
    """Those that it has left for the next run, as it had enough to file."""
