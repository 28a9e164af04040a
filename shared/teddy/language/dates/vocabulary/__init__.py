"""Each language's words for time and for events, with the English that the rules know them by.

The European languages' months and weekdays come from Unicode CLDR, through Babel. The rest is one
file a language, of lines `english = phrase, phrase`, in which `#` is any number and accents do not
matter. A line that is indented continues the last. Three lines are special: `numbers` counts from
one, `_` lists phrases that only look like dates, and `past` is a regular expression for the past
tense of any other word.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from teddy.language.dates.periods import MONTHS, WEEKDAYS
from teddy.language.identify import Language


@dataclass(frozen=True)
class Vocabulary:
    phrases: dict[str, str]
    numbers: dict[str, str]
    past: re.Pattern[str] | None
    is_english: bool


@cache
def of(language: Language) -> Vocabulary:
    text = files(__name__).joinpath(f"{language}.txt").read_text(encoding="utf-8")
    lines = text.replace("\n    ", " ").splitlines()
    rows = [line.partition("= ") for line in lines if line]
    phrases, past = _calendar_names(language), None
    numbers: dict[str, str] = {}
    for english, _, listed in rows:
        match english.strip():
            case "past":
                past = re.compile(listed)
            case "numbers":
                for value, spellings in enumerate(listed.split(", "), start=1):
                    numbers |= dict.fromkeys(spellings.split(), str(value))
            case english:
                phrases |= dict.fromkeys(listed.split(", "), english)
    # French "sept" and Portuguese "dez" are numbers before they are months.
    phrases = {phrase: english for phrase, english in phrases.items() if phrase not in numbers}
    return Vocabulary(phrases, numbers, past, language == "en")


def _calendar_names(language: Language) -> dict[str, str]:
    if language in ("en", "zh", "ja"):
        return {}
    from babel import Locale  # Here, so that a process that meets only English never loads it.

    locale = Locale(language)
    names = {name: WEEKDAYS[day] for day, name in locale.days["format"]["wide"].items()}
    for width in ("abbreviated", "wide"):
        for number, name in locale.months["format"][width].items():
            month = MONTHS[number - 1]
            if width == "abbreviated":  # It may be a word ("mar"), so it counts as less sure.
                month = month[:3]
            names[name.rstrip(".")] = month
    return names
