"""Sorts statements into entries. Only what was said, and when, decides; never what came first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from teddy.contracts.memory import By
from teddy.language.meaning import Meaning
from teddy.language.sameness import fullness, same

Moment = tuple[datetime, int]

MOST_CITED = 20

_AFTER_EVERY_SOURCE = 2**63


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """One time that something was said."""

    text: str
    by: By
    source_ids: tuple[str, ...]
    """Oldest first."""
    first_at: datetime
    said_at: datetime
    meaning: Meaning
    replaces: tuple[int, ...] = ()
    times_noted: int | None = None
    """Only for an entry from before statements were kept, which this one stands for."""
    dated_by_owner: bool = False

    @property
    def moment(self) -> Moment:
        """An export without times gives a whole conversation one, and its ids keep the order."""
        if self.by is By.OWNER:
            return self.said_at, _AFTER_EVERY_SOURCE
        latest = self.source_ids[-1] if self.source_ids else ""
        return self.said_at, int(latest) if latest.isdecimal() else 0

    @property
    def place(self) -> tuple[Moment, str, str, tuple[str, ...]]:
        return self.moment, self.text, self.by, self.source_ids


@dataclass(slots=True, eq=False)
class Group:
    """The statements of one entry, oldest first."""

    shown: Statement
    members: list[Statement] = field(default_factory=list)
    entry_id: int | None = None
    """Set from the start if the entry's id and words must stay."""
    closed_at: datetime | None = None
    """What is said after this makes another entry."""

    @property
    def moment(self) -> Moment:
        """Of the last to join, which in a group that is not fixed is the latest."""
        return self.members[-1].moment

    @property
    def source_ids(self) -> list[str]:
        cited = (id for each in _in_order(self.members) for id in each.source_ids)
        return list(dict.fromkeys(cited))[-MOST_CITED:]

    @property
    def times_noted(self) -> int:
        """Two readings of one source count once."""
        count, seen = 0, set[str]()
        for each in _in_order(self.members):
            count = max(count + seen.isdisjoint(each.source_ids), each.times_noted or 0)
            seen.update(each.source_ids)
        return count


Outdated = Callable[[Statement, Moment, Moment], bool]
"""Whether anything that was said between two moments supersedes a statement."""


def groups(loose: Iterable[Statement], fixed: Sequence[Group], outdated: Outdated) -> list[Group]:
    """Adds each loose statement to one of the fixed groups, or else to a group of its like."""
    free: list[Group] = []
    for said in _in_order(loose):
        group = next((each for each in fixed if _belongs_to_fixed(said, each)), None)
        if group is None:
            fitting = [each for each in free if _belongs(said, each, outdated)]
            group = max(fitting, key=lambda each: _nearness(said, each), default=None)
            if group is None:
                free.append(group := Group(said))
            group.shown = max(group.shown, said, key=_merit)
        group.members.append(said)
    return [*fixed, *free]


def _belongs_to_fixed(said: Statement, group: Group) -> bool:
    """Not if it says more, which the entry could not show. Corrected wordings count too."""
    if group.closed_at and said.said_at > group.closed_at:
        return False
    gist = said.meaning.gist
    wordings = group.members if group.shown.by is By.OWNER else [group.shown]
    return any(
        same(gist, each.meaning.gist)
        and (fullness(gist) <= fullness(each.meaning.gist) or _share_a_source(said, each))
        for each in wordings
    )


def _belongs(said: Statement, group: Group, outdated: Outdated) -> bool:
    """ "I am a nurse" does not bring back "I am a nurse at St Mary's", once that has ended."""
    gist, shown = said.meaning.gist, group.shown.meaning.gist
    if not same(gist, shown):
        return False
    return shown.words <= gist.words or not outdated(group.shown, group.moment, said.moment)


def _nearness(said: Statement, group: Group) -> tuple[int, Moment]:
    return -len(said.meaning.gist.words ^ group.shown.meaning.gist.words), group.moment


def _merit(said: Statement) -> tuple[tuple[int, int], bool]:
    return fullness(said.meaning.gist), said.by is By.QUOTE


def _share_a_source(one: Statement, other: Statement) -> bool:
    return not set(one.source_ids).isdisjoint(other.source_ids)


def _in_order(statements: Iterable[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda said: said.place)
