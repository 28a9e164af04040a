"""Sorts statements into entries, by their links and by when they were said."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from teddy.contracts.memory import By
from teddy.contracts.statements import Link
from teddy.language import timing
from teddy.memory.rules.statement import Moment, Statement

Links = Mapping[Statement, Mapping[Statement, Link]]
"""For a statement, the later ones that bear on it."""

MOST_CITED = 20
REPEATING = frozenset({Link.SAME, Link.AMENDS})
OUTDATING = frozenset({Link.REPLACES, Link.ENDS, Link.MOVES, Link.CANCELS})


@dataclass(slots=True, eq=False)
class Group:
    """The statements of one entry."""

    shown: Statement
    members: list[Statement] = field(default_factory=list)
    entry_id: int | None = None
    """Set from the start if the entry's id and words must stay."""
    closed_at: datetime | None = None
    """What is said after this makes another entry."""

    @property
    def moment(self) -> Moment:
        return max(each.moment for each in self.members)

    @property
    def source_ids(self) -> list[str]:
        cited = (id for each in in_order(self.members) for id in each.source_ids)
        return list(dict.fromkeys(cited))[-MOST_CITED:]

    @property
    def times_noted(self) -> int:
        """Two readings of one source count once."""
        count, seen = 0, set[str]()
        for each in in_order(self.members):
            count = max(count + seen.isdisjoint(each.source_ids), each.times_noted or 0)
            seen.update(each.source_ids)
        return count

    def later(self, links: Links, *kinds: Link) -> Iterator[tuple[Statement, Link]]:
        """The statements outside it that do one of these to it, earliest first."""
        found = {
            other: link
            for each in self.members
            for other, link in links.get(each, {}).items()
            if link in kinds
        }
        return ((other, found[other]) for other in in_order(found.keys() - {*self.members}))


def groups(loose: Iterable[Statement], fixed: Sequence[Group], links: Links) -> list[Group]:
    """Adds each loose statement to one of the fixed groups, or else to the latest of its like."""
    free: list[Group] = []
    for new in in_order(loose):
        group = next((each for each in fixed if _joins_fixed(new, each, links)), None)
        if group is None:
            group = next((each for each in reversed(free) if _joins(new, each, links)), None)
            if group is None:
                free.append(group := Group(new))
            amends = any(links.get(each, {}).get(new) is Link.AMENDS for each in group.members)
            group.shown = new if amends else max(group.shown, new, key=_merit)
        group.members.append(new)
    return [*fixed, *free]


def same(one: Statement, other: Statement, links: Links) -> bool:
    link = links.get(one, {}).get(other) or links.get(other, {}).get(one)
    return (link in REPEATING or one.gist == other.gist) and timing.agree(one.timing, other.timing)


def in_order(statements: Iterable[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda each: each.place)


def _joins_fixed(new: Statement, group: Group, links: Links) -> bool:
    """Not if it says more, which the entry could not show. Corrected wordings count too."""
    if group.closed_at and new.said_at > group.closed_at:
        return False
    return any(
        same(new, each, links) and (not _says_more(new, each) or _share_a_source(new, each))
        for each in group.members
    )


def _joins(new: Statement, group: Group, links: Links) -> bool:
    """ "I am a nurse" does not bring back "I am a nurse at St Mary's", once that has ended."""
    if not any(same(new, each, links) for each in reversed(group.members)):
        return False
    if not timing.agree(new.timing, group.shown.timing):
        return False
    return not any(
        link is Link.FORGETS or other is new or _says_more(group.shown, new)
        for other, link in group.later(links, *OUTDATING, Link.FORGETS)
        if other.moment <= new.moment
    )


def _says_more(one: Statement, other: Statement) -> bool:
    return one.gist != other.gist and len(one.text) > 1.3 * len(other.text)


def _merit(statement: Statement) -> tuple[bool, bool, bool, int]:
    """The owner's own words that make sense alone, and the fullest of those."""
    is_dated = statement.timing.on is not None
    fullness = len(" ".join(statement.text.split()).rstrip(".!"))
    return is_dated, not statement.asked, statement.by is By.QUOTE, fullness


def _share_a_source(one: Statement, other: Statement) -> bool:
    return not set(one.source_ids).isdisjoint(other.source_ids)
