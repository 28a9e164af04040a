"""Decides whether a sentence tells of an event, and which of its dates is the event's."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from teddy.language.dates import cues, joining, periods
from teddy.language.dates.forms import Form, count
from teddy.language.dates.occurrences import When
from teddy.language.dates.patterns import RESCHEDULED
from teddy.language.dates.periods import UNITS, Period, Tense, Viewpoint
from teddy.language.dates.phrases import Phrase

HISTORY = timedelta(days=366)  # What ended longer ago than this is a fact about the owner's past.
NEWBORN = timedelta(days=60)
MOST_PHRASES = 12

_NOT_THE_DATE = re.compile(r"\b(?:since|not|instead of|than) (?:on |in |the )*$")
_OLD_DATE = re.compile(r"\b(?:from|was|originally|supposed to be|meant to be)(?: on)? $")
_MOVED_TO = re.compile(
    RESCHEDULED + r"(?: \S+){0,7} (?:to|until|for) (?:the |in )?$|\bnow (?:on |in |it is |the )*$"
)
_STAYING_UNTIL = re.compile(r"\b(?:am|is|are) (?:in|at|on|away|off|staying|here)\b.* until $")
_NAME = re.compile(r"\b(?:to|from|for|by|is|was|after) (?:april|may|june|august|jan|july)$")
_AHEAD = re.compile(r"\b(?:for|until) (?:the )?$")
_EITHER = re.compile(r" (?:, )?or (?:maybe |on |in |the )*")
_DURATION = re.compile(r"\bfor (?P<count>\d{1,2}|an?) (?P<unit>day|night|week|month)s?\b(?! now)")


@dataclass(frozen=True)
class Mention:
    phrase: Phrase
    clause: cues.Clause
    view: Viewpoint
    period: Period | None


def mentions(text: str, view: Viewpoint) -> list[Mention]:
    """Each date phrase of a gloss, resolved by the tense of its own clause."""
    named = joining.find(text)[:MOST_PHRASES]
    if not named:
        return []
    sentence, found = cues.Sentence(text), []
    for phrase in named:
        clause = sentence.clause(phrase.start, phrase.end)
        tense = view.tense if clause.tense is Tense.UNMARKED else clause.tense
        arranged = _AHEAD.search(clause.before) and not re.search(r"\b(was|were)\b", clause.before)
        if _is_new_date(clause) or (arranged and phrase.form is not Form.SEASON):
            tense = Tense.FUTURE
        seen_from = replace(view, tense=tense)
        found.append(Mention(phrase, clause, seen_from, phrase.resolve(seen_from)))
    return found


def judge(text: str, view: Viewpoint) -> When | None:
    found = [m for m in mentions(text, view) if not _NOT_THE_DATE.search(m.clause.before)]
    if yearly := next(filter(None, map(_anniversary, found)), None):
        return yearly
    found = [mention for mention in found if _dates_a_happening(mention, text)]
    if not found:
        standing = cues.HABIT.search(text) or cues.CALLED_OFF.search(text)
        return When() if cues.UNDATED.search(text) and not standing else None
    return _when(found, text)


def dated(text: str, view: Viewpoint) -> When:
    found = [m for m in mentions(text, view) if not _NOT_THE_DATE.search(m.clause.before)]
    if view.tense is not Tense.UNMARKED:
        found = [replace(each, view=view, period=each.phrase.resolve(view)) for each in found]
    return _when(found, text) if found else When()


def _when(found: list[Mention], text: str) -> When:
    period = _events_period(found, text)
    if period is None:
        return When()
    if duration := _DURATION.search(text):
        period = _lasting(period, duration)
    return When.of(period)


def _anniversary(mention: Mention) -> When | None:
    clause, period, today = mention.clause, mention.period, mention.view.today
    if period is None or period.days > 31:
        return None
    if clause.has(cues.BORN):
        recurs = period.days == 1 and (
            mention.phrase.form is Form.DAY_OF_YEAR or period.last < today - NEWBORN
        )
    elif clause.has(cues.EVERY_YEAR):
        recurs = mention.phrase.form is Form.DAY_OF_YEAR
    else:
        # "We fly to Rome on Friday for my birthday" dates the flight.
        reason = re.search(r"\bfor\b", clause.after) and not cues.ANNIVERSARY.search(clause.before)
        recurs = clause.has(cues.ANNIVERSARY) and not reason
    return When.every_year(period, today) if recurs else None


def _dates_a_happening(mention: Mention, text: str) -> bool:
    """Whether the phrase dates one happening, and not a habit, a request, history or a name."""
    phrase, clause, period = mention.phrase, mention.clause, mention.period
    words, form = text[phrase.start : phrase.end], phrase.form
    past, happening = clause.tense is Tense.PAST, clause.has(cues.HAPPENING)
    if period and period.last < mention.view.today - HISTORY:
        return False
    if clause.has(cues.CALLED_OFF) and not _is_new_date(clause):
        return False
    if cues.REQUEST.match(clause.before) and not clause.has(cues.OCCASION):
        return False
    if words.startswith("in ") and form is Form.FIXED:  # "I read it in two days."
        return not past and not cues.DURATION_TAKEN.search(clause.before)
    if period and period.days > 360:
        return not past and (happening or words == "next year")
    if form is Form.MONTH and (clause.has(cues.BORN) or _NAME.search(clause.before + words)):
        return happening
    if form is not Form.FIXED and clause.has(cues.HABIT):
        return False
    if form is Form.DAY_OF_YEAR:
        return period is not None or happening
    if form is not Form.FIXED and clause.has(cues.ROUTINE):
        return past or clause.has(cues.OCCASION)
    if form is Form.SEASON or words in ("today", "tonight") or cues.STANDING.search(text):
        return past or happening
    return True


def _is_new_date(clause: cues.Clause) -> bool:
    """Whether the event was moved to this date. In German and Japanese the verb comes last."""
    moved_last = (
        re.search(r"\bto (?:the )?$", clause.before) and clause.after.strip() == "postponed"
    )
    return bool(
        moved_last or clause.after.startswith(" _ postponed") or _MOVED_TO.search(clause.before)
    )


def _events_period(found: list[Mention], text: str) -> Period | None:
    """A new date before an old one, what is to come before what is past, and then the first."""
    if moved := [m for m in found if _is_new_date(m.clause)]:
        return moved[-1].period
    if cues.PUT_OFF.search(text):
        return None
    found = [m for m in found if not _OLD_DATE.search(m.clause.before)] or found
    today = found[0].view.today
    chosen, *others = sorted(found, key=lambda m: not _is_ahead(m.period, today))
    if chosen.period is None:
        return None
    if _STAYING_UNTIL.search(chosen.clause.before) and chosen.period.last > today:
        return Period(today, chosen.period.last)
    for other in others:
        if _EITHER.fullmatch(text, chosen.phrase.end, other.phrase.start):
            return None
        # "My exam is next week, probably on Tuesday."
        narrower = other.phrase.form.value > chosen.phrase.form.value
        if narrower and (day := joining.inside(other.phrase, chosen.period, other.view)):
            return day
    return chosen.period


def _is_ahead(period: Period | None, today: date) -> bool:
    return period is None or period.first > today


def _lasting(period: Period, duration: re.Match[str]) -> Period:
    if period.days > 1:
        return period
    steps = count(duration["count"]) + (duration["unit"] == "night")
    return periods.lasting(period.first, UNITS.get(duration["unit"], UNITS["day"]) * max(steps, 1))
