"""What one clause claims: of whom, whether it holds or has ended, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from teddy.language.meaning import facets
from teddy.language.meaning.clauses import OWNER, Clause, beings, clauses
from teddy.language.meaning.facets import LIVE, WORK, Terms
from teddy.language.meaning.glossing import Mark, Word
from teddy.language.meaning.lexicon import stem, stems, topic

SOMEONE = "someone"
ALLERGY = stem("allergy")


class Stance(StrEnum):
    HOLDS = auto()
    PLANNED = auto()
    POSTPONED = auto()
    HISTORY = auto()
    DENIED = auto()
    STOPPED = auto()
    FINISHED = auto()
    LEFT = auto()
    HEALED = auto()
    DIED = auto()
    SPLIT = auto()
    CANCELLED = auto()


STANDING = (Stance.HOLDS, Stance.PLANNED, Stance.POSTPONED)

_ENDINGS: dict[str, Stance] = {
    Mark.POSTPONE: Stance.POSTPONED,
    Mark.CANCEL: Stance.CANCELLED,
    Mark.DIE: Stance.DIED,
    Mark.SPLIT: Stance.SPLIT,
    Mark.HEAL: Stance.HEALED,
    Mark.STOP: Stance.STOPPED,
    Mark.LEAVE: Stance.LEFT,
    Mark.FINISH: Stance.FINISHED,
}
_CHANGES = (Mark.NOW, Mark.GET, Mark.START, Mark.JOIN, Mark.AGAIN)


@dataclass(frozen=True, slots=True)
class Claim:
    terms: Terms
    stance: Stance = Stance.HOLDS
    subject: Terms = frozenset()
    names: Terms = frozenset()
    facets: dict[str, Terms] = field(default_factory=dict)
    changed: bool = False
    """It says that this is new: "now", "moved", "bought"."""
    again: bool = False
    besides: bool = False
    """It adds to what was there: "also", "a second job"."""

    @property
    def strong(self) -> Terms:
        return self.terms - topic("weak")

    @property
    def numbers(self) -> Terms:
        return frozenset(term for term in self.terms if term[0].isdecimal())

    def has_the_subject_of(self, other: "Claim") -> bool:
        """A clause that names no one is about the owner."""
        mine, theirs = self.subject - {OWNER}, other.subject - {OWNER}
        if mine & self.names and theirs & other.names and self.names.isdisjoint(other.names):
            return False
        if mine & beings() and theirs & beings() and (mine | self.names).isdisjoint(theirs):
            return False
        # A leading word may be no one's name: "Keto is over" speaks of "I do keto".
        return not (mine or theirs) or bool(mine & (other.terms | theirs) or theirs & self.terms)


def claims(words: Sequence[Word], *, upcoming: bool, year: int, quoted: bool) -> Iterator[Claim]:
    """`upcoming` is whether the date in it lies ahead. In a quote, "she" is never the owner."""
    subject: Terms = frozenset()
    spoken_of: Terms = frozenset({SOMEONE} if quoted else ())
    for clause in map(_with_moves_read, clauses(words)):
        first = clause.words[0]
        if first.text in (Mark.THEY, Mark.THEIR) and not clause.has(Mark.ME):
            subject = clause.subject or spoken_of
        elif clause.subject or first.text == Mark.MY or not first.is_mark:
            subject = clause.subject
        spoken_of = clause.terms & beings() | clause.subject - {OWNER} or spoken_of
        stance = _stance(clause, upcoming, year)
        if clause.terms or stance is not Stance.HOLDS:
            yield Claim(
                clause.terms,
                stance,
                subject,
                clause.names,
                facets.of(clause) if stance is Stance.HOLDS else {},
                changed=clause.has(*_CHANGES) or (clause.has(Mark.SINCE) and not _years(clause)),
                again=clause.has(Mark.AGAIN),
                besides=clause.has(Mark.ALSO),
            )
        if clause.has(Mark.BORN) and subject != {OWNER} and not _is_long_ago(clause, year):
            yield Claim(stems("pregnant"), Stance.STOPPED, subject, clause.names)


def _with_moves_read(clause: Clause) -> Clause:
    """One moves house, moves an appointment, or moves to Linux."""
    if not clause.has(Mark.MOVE):
        return clause
    no_places = topic("system", "phone", "editor", "attribute", "profession", "hours") | {WORK}
    things = clause.after(Mark.MOVE) - topic("dwelling", "weak") - beings() - clause.names
    to_a_date = any(clause.followed_by(mark, Mark.DATE) for mark in (Mark.TO, Mark.FROM))
    if to_a_date or clause.terms & topic("occasion"):
        meant = [Word(Mark.POSTPONE)]
    elif things or clause.after(Mark.TO, Mark.IN, Mark.AT) & no_places:
        meant = [Word(Mark.GET), Word(Mark.NOW)]
    else:
        meant = [Word(Mark.GET), Word(Mark.NOW), Word(LIVE)]
    at = clause.texts.index(Mark.MOVE)
    return Clause((*clause.words[:at], *meant, *clause.words[at + 1 :]))


def _stance(clause: Clause, upcoming: bool, year: int) -> Stance:
    planned = clause.has(Mark.PLAN, Mark.MAYBE) or (upcoming and clause.has(Mark.DATE))
    if mark := next((mark for mark in _ENDINGS if clause.has(mark)), None):
        return _ending(clause, mark, planned)
    if clause.has(Mark.NOT):
        if clause.has(Mark.PLAN) or (planned and clause.has(Mark.ANYMORE, Mark.NOW)):
            return Stance.CANCELLED
        return Stance.STOPPED if clause.has(Mark.ANYMORE, Mark.NOW) else Stance.DENIED
    if planned:
        return Stance.PLANNED
    recent = clause.has(Mark.NOW, Mark.SINCE, Mark.GET, Mark.DATE)
    past = (
        _is_long_ago(clause, year) or clause.has(Mark.PAST) or (clause.has(Mark.WAS) and not recent)
    )
    return Stance.HISTORY if past else Stance.HOLDS


def _ending(clause: Clause, mark: str, planned: bool) -> Stance:
    ending, at = _ENDINGS[mark], clause.texts.index(mark)
    before, after = clause.texts[:at], clause.texts[at:]
    if Mark.NOT in before[-3:] and not clause.has(Mark.ANYMORE):
        return Stance.HOLDS  # "It has not healed."
    if Mark.MAYBE in before:
        return Stance.PLANNED
    if ending is Stance.STOPPED and Mark.PLAN in after[1:2]:
        return Stance.CANCELLED  # "I am no longer going."
    if ending is Stance.SPLIT and clause.terms & topic("group"):
        return Stance.STOPPED
    decided = ending in (Stance.CANCELLED, Stance.POSTPONED, Stance.SPLIT)
    ahead = planned and (Mark.PLAN in before or Mark.DATE in clause.texts)
    return Stance.PLANNED if ahead and not decided else ending


def _is_long_ago(clause: Clause, year: int) -> bool:
    return any(each < year - 1 for each in _years(clause)) and not clause.has(Mark.SINCE)


def _years(clause: Clause) -> list[int]:
    """As in "in 2017", but not as in "on a 2017 MacBook"."""
    padded = (*clause.words, Word(Mark.BREAK))
    return [
        int(word.text)
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False)
        if before.text in (Mark.IN, Mark.SINCE) and after.is_mark
        if len(word.text) == 4 and word.text.isdecimal()
    ]
