"""Finds how something repeats, such as "every weekday", as the last three fields of a cron line."""

import re
from functools import cache
from typing import NamedTuple

from babel.dates import get_day_names

from teddy.language.dates.glossing import gloss
from teddy.language.dates.periods import WEEKDAYS
from teddy.language.text import Span, fold, phrases

_EVERY = "every|each|jede[nrs]?|cada|tod[oa]s l[oa]s|chaque|tou(?:te)?s les"
_FIXED = {
    "* * 1-5": phrases(f"""
        (?:(?:{_EVERY}) )(?:week ?day|work ?day|werktag|dia laborable) | weekdays | werktags
        entre semana | en semaine | 每?个?工作日
    """),
    "* * 0,6": phrases(f"(?:{_EVERY}) (?:week-?ends?|wochenende) | weekends | 每个?周末"),
    "* * *": phrases(f"""
        (?:{_EVERY}) (?:day|morning|afternoon|evening|night|tag|morgen|abend|dias?|mananas?|noches?)
        (?:{_EVERY}) (?:jours?|matins?|soirs?) | everyday | daily(?! [b-z]) | taglich | 每[天晚早]
    """),
}
_MONTHLY = re.compile(
    r"(?:the )?(\d\d?th|last)(?: day)? (?:of (?:the|every|each)|every|each) month"
    r"|(?:every month|each month|monthly) (?:on |in |the )*(\d\d?th|last day)"
)
_ANY_OTHER = phrases(f"""
    (?:{_EVERY}) (?:\\d+|other|second|two|three|few|hour|week|fortnight|month|year|quarter)\\w*
    (?:{_EVERY}) (?:stunde|woche|monat|jahr|hora|semana|mes|ano|heure|semaine|mois|an)s?
    (?:hourly|weekly|monthly|yearly|annually)(?! [b-np-z])
    每
""")


class Repeat(NamedTuple):
    span: Span
    days: str | None
    """None if it repeats in a way that a reminder cannot."""


def find(text: str) -> Repeat | None:
    folded, words = fold(text), gloss(text)
    if monthly := _MONTHLY.search(words.text):
        day = (monthly[1] or monthly[2]).removesuffix("th")
        day = "L" if day.startswith("last") or int(day) == 31 else str(int(day))
        is_in_every_month = day == "L" or 0 < int(day) <= 28
        return Repeat(words.source(*monthly.span()), f"{day} * *" if is_in_every_month else None)
    if weekly := _weekly().search(folded):
        named = {day for name, day in _day_names().items() if name in weekly[0]}
        return Repeat(weekly.span(), f"* * {','.join(map(str, sorted(named)))}")
    for days, pattern in _FIXED.items():
        if found := pattern.search(folded):
            return Repeat(found.span(), days)
    return Repeat(other.span(), None) if (other := _ANY_OTHER.search(folded)) else None


def in_words(cron: str) -> str:
    minute, hour, day, _, weekdays = cron.split()
    if day != "*":
        ending = {"1": "st", "2": "nd", "3": "rd"}.get(day.removeprefix("2") or day, "th")
        days = f"on the {'last day' if day == 'L' else day + ending} of every month"
    elif weekdays in ("*", "1-5"):
        days = "every day" if weekdays == "*" else "every weekday"
    else:
        numbers = sorted((int(each) - 1) % 7 for each in weekdays.split(","))
        days = f"every {' and '.join(WEEKDAYS[each].title() for each in numbers)}"
    return f"{days} at {int(hour):02}:{int(minute):02}"


@cache
def _day_names() -> dict[str, int]:
    """Cron counts from Sunday."""
    listed = [get_day_names("wide", locale=each) for each in ("en", "de", "es", "fr")]
    listed += [get_day_names("abbreviated", locale="zh")]
    return {fold(name): (day + 1) % 7 for names in listed for day, name in names.items()}


@cache
def _weekly() -> re.Pattern[str]:
    day = f"(?:{'|'.join(_day_names())})"
    more = rf"(?:(?:, ?| ?& ?|,? (?:and|und|y|et) ){day}s?)*"
    lead = f"(?:(?:{_EVERY})(?: week(?: on)?)?|weekly on|los|les)"
    return re.compile(rf"\b(?:{lead} {day}s?|{day}s){more}\b|每{day}")
