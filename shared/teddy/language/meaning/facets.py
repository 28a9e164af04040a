"""Finds what a clause says of the things that a person has one of at a time."""

from collections.abc import Iterator

from teddy.language.meaning.clauses import Clause, beings
from teddy.language.meaning.glossing import Mark
from teddy.language.meaning.lexicon import stem, stems, topic

Terms = frozenset[str]
Facets = Iterator[tuple[str, Terms]]

HOME, PLACE, DWELLING, HOUSEHOLD = "home", "place", "dwelling", "household"
JOB, ROLE, EMPLOYER, SITE = "job", "role", "employer", "site"
OF_HOME_AND_JOB = {HOME, PLACE, DWELLING, HOUSEHOLD, JOB, ROLE, EMPLOYER, SITE}
PARTNER, STATUS, DIET = "partner", "status", "diet"
NEW = "new"
"""The one value of `HOME` and `JOB`, which otherwise only say that the clause tells of them."""

LIVE, WORK, STUDY = stem("live"), stem("work"), stem("study")
OMNIVORE, PESCATARIAN = stems("omnivore"), stems("pescatarian")

_POSSESSIONS = ("car", "phone", "computer", "system", "editor")
_PREPOSITIONS = (Mark.IN, Mark.AT, Mark.TO, Mark.FROM, Mark.FOR)


def of(clause: Clause) -> dict[str, Terms]:
    """For a clause that tells of the present, and denies nothing."""
    found = dict(_home(clause)) or dict(_job(clause))
    found |= dict(_partner(clause)) | dict(_named(clause))
    if not clause.terms & topic("predicate"):
        found |= dict(_habits(clause))
    return {name: value for name, value in found.items() if value or name in (HOME, JOB, PARTNER)}


def _home(clause: Clause) -> Facets:
    dwelling = clause.terms & topic("dwelling")
    owned = clause.followed_by(Mark.MY, *dwelling) and clause.followed_by(Mark.IS, Mark.IN)
    if not (clause.has(LIVE) or owned or (dwelling and clause.has(stem("rent")))):
        return
    company = clause.after(Mark.WITH) | clause.terms & stems("alone")
    where = clause.after(Mark.IN, Mark.TO, Mark.AT) or clause.after(LIVE) & clause.names
    where = where & clause.names or where or _unspaced(clause)
    yield HOME, _new(clause)
    yield (
        PLACE,
        _without_numbers(where) - company - topic("dwelling", "weak", "calendar") - beings(),
    )
    yield DWELLING, dwelling
    yield HOUSEHOLD, _without_numbers(company)


def _job(clause: Clause) -> Facets:
    if clause.terms & topic("predicate") - stems("teach"):
        return
    works = clause.has(WORK, stem("teach")) and not clause.followed_by(WORK, Mark.WITH)
    begins = clause.has(Mark.START, Mark.JOIN)
    role = _role(clause, works or begins)
    within = clause.after(Mark.IN)
    employer = clause.after(Mark.AT, Mark.FOR) | clause.after(Mark.JOIN) & clause.names
    employer = (employer or _unspaced(clause)) | within & topic("workplace")
    employer = (
        _without_numbers(employer) - role - topic("weak", "dwelling", "calendar") - clause.subject
    )
    known = employer & (clause.names | topic("workplace"))
    if (
        role
        or (works and (employer or within & clause.names or _new(clause)))
        or (begins and known)
    ):
        yield JOB, _new(clause) if works else frozenset()
        yield ROLE, role
        yield EMPLOYER, employer
        yield SITE, within & clause.names
    elif works and (field := within - topic("weak", "calendar", "hours", "dwelling")):
        yield JOB, frozenset()
        yield SITE, field if clause.has(Mark.NOW) else frozenset()


def _role(clause: Clause, at_work: bool) -> Terms:
    """ "I am a nurse" gives one, and "I have a new doctor" and "my doctor is kind" do not."""
    professions = clause.terms & topic("profession")
    if at_work and (stated := clause.after(Mark.AS) - topic("weak")):
        return stated
    if clause.followed_by(Mark.MY, *professions) or clause.has(Mark.HAS):
        return frozenset()
    if clause.has(Mark.GET) and not at_work:
        return frozenset()
    said_to_be = clause.after(Mark.IS, Mark.AS, Mark.ME, WORK) | clause.opening
    if said_to_be & professions and not said_to_be & topic("verb") - {WORK}:
        return said_to_be - topic("weak", "calendar") - clause.subject
    if clause.has(stem("teach")):
        return stems("teacher")
    return professions if at_work or _unspaced(clause) else frozenset()


def _partner(clause: Clause) -> Facets:
    words = topic("partner") | stems("dating married engaged")
    at = next((at for at, text in enumerate(clause.texts) if text in words), None)
    if at is None or clause.subject & topic("kin") or _is_anothers(clause, at):
        return
    word = clause.texts[at]
    named = clause.after(word, Mark.CALLED) | clause.subject
    if clause.followed_by(word, Mark.IS, Mark.TO, Mark.WITH):
        named |= clause.after(clause.texts[at + 1])
    adjacent = named & clause.names - (
        clause.after(word) if _has_a_verb_next(clause, at) else set()
    )
    yield PARTNER, adjacent
    yield STATUS, clause.terms & topic("status")


def _has_a_verb_next(clause: Clause, at: int) -> bool:
    """As in "My wife loves Adele"."""
    return any(
        not word.is_mark and word.text not in clause.names for word in clause.words[at + 1 : at + 2]
    )


def _is_anothers(clause: Clause, at: int) -> bool:
    """As in "Kim's husband" and "her boyfriend"."""
    before = clause.texts[max(at - 2, 0) : at]
    possessive = (
        before[-1:] == (Mark.IS,)
        and before[0] in clause.terms
        and clause.texts[at] not in topic("status")
    )
    return possessive or (before[-1:] == (Mark.THEIR,) and at > 1)


def _named(clause: Clause) -> Facets:
    """What the clause itself calls the owner's one and only: a name, a favourite, a doctor."""
    yield "name", clause.after(stem("name"))
    if favourite := clause.after(stem("favourite")):
        rest = clause.terms - favourite - stems("favourite")
        yield " ".join(["favourite", *sorted(favourite)]), rest
    for at, text in enumerate(clause.texts):
        mine = clause.has(Mark.MY, Mark.THEIR, Mark.NOW) and not clause.subject & beings()
        if text in topic("attribute") and mine and not _is_anothers(clause, at):
            said = clause.after(text, Mark.CALLED, Mark.TO)
            if clause.followed_by(text, Mark.IS):
                said |= clause.after(Mark.IS)
            yield f"my {text}", frozenset(t for t in said if t in clause.names or t[0].isdigit())


def _habits(clause: Clause) -> Facets:
    for kind in _POSSESSIONS:
        yield kind, _make(clause, kind)
    if flesh := clause.has(stem("eat")) and clause.terms & topic("flesh"):
        yield DIET, PESCATARIAN if flesh <= stems("fish seafood") else OMNIVORE
    else:
        yield DIET, clause.terms & stems("vegan vegetarian pescatarian carnivore omnivore")
    if clause.has(WORK, stem("shift")) or clause.terms <= topic("hours"):
        yield "hours", clause.terms & topic("hours") - stems("shift")


def _make(clause: Clause, kind: str) -> Terms:
    """The make of a car or a device that the clause says one has or uses."""
    makes = clause.terms & topic(kind) - stems(kind)
    if kind == "car" and clause.has(stem("drive")):
        return makes | clause.after(stem("drive")) & clause.names
    if not makes and clause.has(stem(kind)) and clause.has(Mark.GET, Mark.NOW):
        return clause.names or frozenset({NEW})
    return makes | frozenset(term for term in clause.after(*makes) if term[0].isdigit())


def _new(clause: Clause) -> Terms:
    return frozenset({NEW} if clause.has(Mark.GET) else ())


def _without_numbers(terms: Terms) -> Terms:
    return frozenset(term for term in terms if not term.isdecimal())


def _unspaced(clause: Clause) -> Terms:
    """Chinese and Japanese mark a place by no word that the gloss keeps before it."""
    return frozenset(term for term in clause.terms if term[0] >= "\u3040")
