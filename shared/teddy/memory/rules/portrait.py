"""The portrait: who the owner is today, in a text that changes only with the book or the day."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import chain, zip_longest

from teddy.contracts.memory import Entry
from teddy.contracts.statements import Relation, Standing, Topic
from teddy.memory.rules import entry_line

LENGTH = 2_400
HEADING = "Who they are"
AHEAD = timedelta(days=60)

_COMING = "coming up"
# What the agent must not be without, in order: a topic, its attributes, and how many at first.
_ESSENTIALS: list[tuple[str, tuple[str | None, ...] | None, int]] = [
    (Topic.STYLE, None, 5),
    (Topic.HEALTH, ("allergy",), 6),
    (Topic.HEALTH, ("medicine", "condition", "pregnancy", None), 8),
    (Topic.IDENTITY, ("name", "age", None), 2),
    (Topic.PEOPLE, ("partner", "family", None), 5),
    (Topic.PETS, None, 2),
    (Topic.HOME, ("place", "household", None), 3),
    (Topic.WORK, ("job", None), 2),
    (Topic.FOOD, ("diet", None), 3),
    (_COMING, None, 5),
]
_TITLES: dict[str, str] = {Topic.STYLE: "How they like answers"}
_SHORTEST_LINE = 30
_OF_THE_HOUSEHOLD = (Relation.OWNER, Relation.PARTNER, Relation.CHILD)


@dataclass(frozen=True)
class Portrait:
    text: str
    lines: dict[int, str]
    """By entry, as they stand in the text."""


def compose(entries: Sequence[Entry], now: datetime, length: int = LENGTH) -> Portrait:
    """The entries are current, and none is private. `now` is in the owner's zone."""
    today, heading = now.date(), f"{HEADING}, as of {entry_line.day(now.date())}"
    sections: defaultdict[str, list[tuple[Entry, str]]] = defaultdict(list)
    room = length - len(heading)
    for entry in in_order(entries, today):
        if room < _SHORTEST_LINE:
            break
        if len(entry.text) < room:
            section, line = _section(entry, today), entry_line.of_entry(entry, now)
            needed = len(line) + 1 + (0 if section in sections else len(_title(section)) + 1)
            if needed <= room:
                sections[section].append((entry, line))
                room -= needed
    text, told = [heading], dict[int, str]()
    for section in (each for each in (*Topic, _COMING) if each in sections):
        own = sorted(sections[section], key=lambda each: _place(each[0], section, today))
        told |= {entry.id: line for entry, line in own}
        text += [_title(section), *(line for _, line in own)]
    return Portrait("\n".join(text) if told else "", told)


def is_coming(entry: Entry, today: date) -> bool:
    if entry.on is None or entry.standing is Standing.TOLD_OF:
        return False
    first = entry_line.first_day(entry, today) or entry.on
    return first + ((entry.until or entry.on) - entry.on) >= today and first <= today + AHEAD


def in_order(entries: Sequence[Entry], today: date) -> Iterable[Entry]:
    """Pinned ones, the essentials, and then one of each kind in turn. Past events come last."""
    by_section: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=_weight, reverse=True):
        by_section[_section(entry, today)].append(entry)
    by_section[_COMING].sort(key=lambda each: _place(each, _COMING, today))
    essential = (
        [e for e in by_section[section] if _is_essential(e, section, attributes)][:most]
        for section, attributes, most in _ESSENTIALS
    )
    pinned = [entry for own in by_section.values() for entry in own if entry.pinned]
    kinds: defaultdict[tuple[str, str | None], list[Entry]] = defaultdict(list)
    for section in (*Topic, _COMING):
        for entry in by_section[section]:
            kinds[section, entry.attribute].append(entry)
    # An owner's only car says more than the latest of their fifty tastes.
    others = list(_in_turns(sorted(kinds.values(), key=len)))
    others.sort(key=lambda each: each.sort is not None and (each.until or each.on or today) < today)
    return {each.id: each for each in chain(pinned, *essential, others)}.values()


def _is_essential(entry: Entry, section: str, attributes: Sequence[str | None] | None) -> bool:
    if section == _COMING:
        return True
    is_theirs = section in (Topic.PEOPLE, Topic.PETS) or entry.about.relation in _OF_THE_HOUSEHOLD
    return is_theirs and not entry.sort and (attributes is None or entry.attribute in attributes)


def _in_turns(lists: Sequence[Sequence[Entry]]) -> Iterator[Entry]:
    return (entry for turn in zip_longest(*lists) for entry in turn if entry)


def _weight(entry: Entry) -> tuple[bool, int, datetime, int]:
    return (
        entry.about.relation is Relation.OWNER,
        min(entry.times_noted, 3),
        entry.last_at,
        entry.id,
    )


def _section(entry: Entry, today: date) -> str:
    return _COMING if is_coming(entry, today) else entry.topic


def _place(entry: Entry, section: str, today: date) -> tuple[date, datetime, int]:
    first = entry_line.first_day(entry, today) if section == _COMING else None
    return first or today, entry.last_at, entry.id


def _title(section: str) -> str:
    return f"{_TITLES.get(section, section.capitalize())}:"
