"""The fields that a reader gives a statement. Both readers fill the same ones."""

from datetime import date, time
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from teddy.contracts.values import Contract, Text

NAME_LENGTH = 60


class Topic(StrEnum):
    IDENTITY = auto()
    PEOPLE = auto()
    PETS = auto()
    HOME = auto()
    WORK = auto()
    STUDY = auto()
    HEALTH = auto()
    FOOD = auto()
    MONEY = auto()
    THINGS = auto()
    INTERESTS = auto()
    PLANS = auto()
    STYLE = auto()
    """How the agent should answer."""
    OTHER = auto()


class Relation(StrEnum):
    OWNER = auto()
    PARTNER = auto()
    CHILD = auto()
    MOTHER = auto()
    FATHER = auto()
    SIBLING = auto()
    GRANDPARENT = auto()
    GRANDCHILD = auto()
    RELATIVE = auto()
    FRIEND = auto()
    COLLEAGUE = auto()
    PET = auto()
    OTHER = auto()
    UNKNOWN = auto()
    """Not the owner, but the words do not say who."""


class Sort(StrEnum):
    """What sort of event it is."""

    INTERVIEW = auto()
    EXAM = auto()
    TALK = auto()
    PERFORMANCE = auto()
    CONTEST = auto()
    REVIEW = auto()
    START = auto()
    DEADLINE = auto()
    TRIP = auto()
    MOVE = auto()
    WEDDING = auto()
    BIRTHDAY = auto()
    CELEBRATION = auto()
    DATE = auto()
    VISIT = auto()
    OUTING = auto()
    BIRTH = auto()
    OPERATION = auto()
    APPOINTMENT = auto()
    ERRAND = auto()
    FUNERAL = auto()
    ILLNESS = auto()
    COURT = auto()
    HARDSHIP = auto()
    OTHER = auto()


GRAVE = frozenset({Sort.FUNERAL, Sort.ILLNESS, Sort.COURT, Sort.HARDSHIP})


class Standing(StrEnum):
    """What has become of an event."""

    ON = auto()
    MOVED = auto()
    CALLED_OFF = auto()
    TOLD_OF = auto()


class Lasting(StrEnum):
    """For about how long a state holds."""

    ALWAYS = auto()
    DAYS = auto()
    WEEKS = auto()
    MONTHS = auto()


class Request(StrEnum):
    """What the owner asks of Teddy itself."""

    FORGET = auto()
    REMIND = auto()
    QUIET = auto()


class Link(StrEnum):
    """What a later statement does to an earlier one."""

    SAME = auto()
    AMENDS = auto()
    """The same, in the words that the entry should have from now on."""
    REPLACES = auto()
    ENDS = auto()
    MOVES = auto()
    CANCELS = auto()
    OUTCOME = auto()
    FORGETS = auto()


Name = Annotated[Text, Field(min_length=1, max_length=NAME_LENGTH)]


class About(Contract):
    relation: Relation = Relation.OWNER
    name: Name | None = None


class Fields(Contract):
    """What a reader makes of a statement. Code works out its dates."""

    topic: Topic = Topic.OTHER
    attribute: str | None = None
    """Finer than the topic, such as `allergy`. Only the embedded reader gives one."""
    about: About = About()
    lasts: Lasting = Lasting.ALWAYS
    sort: Sort | None = None
    """Set for an event."""
    event_name: Name | None = None
    """The owner's own short noun phrase for the event."""
    change: Link | None = None
    """What it does to something earlier, whether or not that was ever said."""
    request: Request | None = None


class Timing(Contract):
    """A statement's dates, in the owner's zone."""

    is_event: bool = False
    on: date | None = None
    until: date | None = None
    yearly: bool = False
    at: time | None = None
    expires_on: date | None = None
