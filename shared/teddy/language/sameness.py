"""Decides whether two statements say the same.

Only one of the two may say more than the other, and the entry shows that one, so nothing is lost.
"""

from datetime import date, timedelta

from teddy.language.dates import When, next_occurrence
from teddy.language.meaning import Gist


def same(one: Gist, other: Gist) -> bool:
    shared = one.words & other.words
    if not shared or not _of_the_same_people(one, other) or not _at_one_time(one, other):
        return False
    less, more = sorted((one, other), key=lambda gist: len(gist.words))
    if one.predicates != other.predicates and not _on_one_day(one, other):
        return False
    if less.words - shared:
        return _nearly_equal(one, other)
    if len(shared) == 1:
        return more.words - shared <= more.names or _on_one_day(one, other)
    return 2 * len(shared) >= len(more.words - more.names) or _on_one_day(one, other)


def fullness(gist: Gist) -> tuple[int, int]:
    """Of two that are the same, the greater has the closer date, or else says more."""
    span = _span(gist.when)
    closeness = -(span[1] - span[0]).days if span else -1_000 if gist.when else -2_000
    return closeness, len(gist.words)


def _nearly_equal(one: Gist, other: Gist) -> bool:
    """Each has a word of its own, which in a short statement is the very point: eggs, or nuts."""
    own, others = one.words - other.words, other.words - one.words
    if (own & one.names and others & other.names) or one.predicates:
        return False
    shared = one.words & other.words
    if _on_one_day(one, other) and shared & one.occasions:
        return len(shared) >= 2 and len(shared) > min(len(own), len(others))
    return len(shared) >= 0.7 * len(one.words | other.words)


def _of_the_same_people(one: Gist, other: Gist) -> bool:
    return all(not a.people or a.people & b.words for a, b in ((one, other), (other, one)))


def _at_one_time(one: Gist, other: Gist) -> bool:
    if one.when == other.when:
        return True
    vaguer, closer = sorted((one, other), key=fullness)
    if vaguer.when is None:  # "Has an interview at Acme", as a model notes it.
        return bool(vaguer.occasions) and vaguer.words <= closer.words
    inner, outer = _span(closer.when), _span(vaguer.when)
    if inner is None or closer.when is None:
        return False
    if outer is None:
        return not vaguer.postponed and (vaguer.said_on or date.min) <= inner[1]
    if vaguer.when.yearly or closer.when.yearly:
        turn = next_occurrence(vaguer.when, inner[0]) if vaguer.when.yearly else None
        return turn is not None and turn <= inner[0] and closer.when.yearly
    moved = one.postponed != other.postponed and outer[1] - outer[0] < timedelta(days=27)
    return outer[0] <= inner[0] and inner[1] <= outer[1] and not moved


def _on_one_day(one: Gist, other: Gist) -> bool:
    return one.when is not None and one.when.on is not None and one.when == other.when


def _span(when: When | None) -> tuple[date, date] | None:
    return (when.on, when.until or when.on) if when and when.on else None
