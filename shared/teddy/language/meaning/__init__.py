"""Reads what a statement means, as far as the field book has to know.

`glossing` rewrites it in English stems and marks, `clauses` cuts that up, and `claims` and `facets`
read each clause. `sameness` and `superseding` compare the results.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from teddy.language import dates
from teddy.language.dates import When
from teddy.language.digests import gist_digest
from teddy.language.meaning.claims import ALLERGY, Claim, Stance, claims
from teddy.language.meaning.clauses import OWNER, beings
from teddy.language.meaning.facets import Terms
from teddy.language.meaning.glossing import gloss
from teddy.language.meaning.lexicon import topic

_SIGNS = {Stance.HOLDS: "", Stance.POSTPONED: "", Stance.PLANNED: "will ", Stance.HISTORY: "was "}


@dataclass(frozen=True, slots=True)
class Gist:
    """What tells one statement from another."""

    words: Terms
    """Those that carry meaning. One that is denied, planned or past has a sign before it."""
    names: Terms = frozenset()
    """Names and numbers."""
    people: Terms = frozenset()
    """The others of whom it speaks."""
    predicates: Terms = frozenset()
    """Words such as "like" and "allergy", which turn a statement into another."""
    occasions: Terms = frozenset()
    when: When | None = None
    said_on: date | None = None
    """Only for an event with no date."""
    postponed: bool = False


@dataclass(frozen=True, slots=True)
class Meaning:
    gist: Gist
    claims: tuple[Claim, ...]
    said_on: date

    @property
    def when(self) -> When | None:
        return self.gist.when


def of(text: str, said_at: datetime, *, quoted: bool = True) -> Meaning:
    """`said_at` is in the profile's zone."""
    return dated(text, said_at.date(), dates.when(text, said_at), quoted=quoted)


def dated(text: str, today: date, when: When | None, *, quoted: bool = True) -> Meaning:
    """For a statement whose date is given."""
    phrases = dates.date_phrases(text)
    upcoming = bool(when and not when.yearly and (when.on is None or when.on > today))

    def read(spans: list[tuple[int, int]]) -> tuple[Claim, ...]:
        return tuple(claims(gloss(text, spans), upcoming=upcoming, year=today.year, quoted=quoted))

    # In a fact, a day or a year is part of what is said: "I never work on Sundays".
    found = read(phrases if when else [])
    if phrases and not when and any(claim.stance is Stance.CANCELLED for claim in found):
        found = read(phrases)
    return Meaning(_gist(text, found, when, today), found, today)


def _gist(text: str, found: tuple[Claim, ...], when: When | None, today: date) -> Gist:
    signed = dict(_signed(found, is_event=when is not None))
    names = {name for claim in found for name in claim.names}
    subjects = {term for claim in found for term in claim.subject} - {OWNER}

    def among(terms: Terms | set[str]) -> Terms:
        return frozenset(word for word, term in signed.items() if term in terms)

    weak = among(topic("weak") - names)
    return Gist(
        # A text in which nothing is recognised is still the same as itself.
        words=frozenset(signed) - weak or frozenset({gist_digest(text)}),
        names=among(names | {term for term in signed.values() if any(map(str.isdigit, term))}),
        people=among(beings() | subjects) - weak,
        predicates=among(topic("predicate")) - weak,
        occasions=among(topic("occasion")) - weak,
        when=when,
        said_on=today if when and when.on is None else None,
        postponed=any(claim.stance is Stance.POSTPONED for claim in found),
    )


def _signed(found: tuple[Claim, ...], is_event: bool) -> Iterator[tuple[str, str]]:
    allergic = any(ALLERGY in claim.terms and claim.stance is Stance.HOLDS for claim in found)
    for claim in found:
        sign = _SIGNS.get(claim.stance, "not ")
        # "Cannot eat nuts, as she is allergic" denies nothing, and an event's date is its tense.
        if (allergic and claim.stance is Stance.DENIED) or (is_event and sign != "not "):
            sign = ""
        yield from ((sign + term, term) for term in claim.terms)
