"""Words a message, from the templates of the owner's language."""

import re
import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any
from zlib import crc32

from teddy.contracts.dreaming import Occasion
from teddy.language import dates, identify
from teddy.language.text import fold

LANGUAGES = ("en", "de", "es", "fr", "zh")


@cache
def templates(language: str) -> dict[str, Any]:
    return tomllib.loads(
        files(__package__).joinpath(f"templates/{language}.toml").read_text("utf-8")
    )


def language_of(occasion: Occasion) -> str | None:
    """None if there are no templates in it."""
    said = " ".join([occasion.text, *(source.user for source in occasion.sources)])
    language = identify.of(occasion.text) or identify.guess(said)
    is_unknown = language == "en" and identify.is_english(said) is False
    return language if language in LANGUAGES and not is_unknown else None


def message(occasion: Occasion, today: date, recent: Sequence[str]) -> str:
    """In the template that was used longest ago. `recent` is oldest first."""
    known = templates(language_of(occasion) or "en")
    suitable = [
        each
        for group in known["messages"]
        if occasion.sort in group["sorts"].split()
        for each in group.get(occasion.phase, ())
    ]
    chosen = min(
        suitable,
        key=lambda each: (_last_use(each, recent), crc32(f"{occasion.text}{each}".encode())),
    )
    ahead = "today" if occasion.on == today else "tomorrow"
    is_either_day = occasion.is_a_weekend and not dates.names_days(occasion.text)
    text: str = chosen.format(
        name=_name(occasion, known), when=known["when"]["weekend" if is_either_day else ahead]
    )
    return re.sub(r"\w", lambda first: first[0].upper(), text, count=1)


def _name(occasion: Occasion, known: dict[str, Any]) -> str:
    """The owner's own words if they are sure to fit the sentence, or else the sort's name."""
    words = (occasion.event_name or "").split()
    while words and "nouns" in known and words[-1].lower() not in known["nouns"].split():
        words.pop()
    # The reader sometimes takes "my" or "the" for part of the name.
    is_inside = len(words) > 1 and words[0].lower() in ("my", "our", "the")
    before, name = words.pop(0) if is_inside else occasion.before_name, " ".join(words)
    if not dates.date_phrases(name):
        for pattern, said_back in known["own_names"]:
            if re.fullmatch(pattern, f"{fold(before)}|{name}"):
                return str(said_back.format(name))
    return str(known["names"][occasion.sort])


def _last_use(template: str, recent: Sequence[str]) -> int:
    parts = filter(None, re.split(r"\{\w+\}", template))
    pattern = re.compile(".*".join(map(re.escape, parts)), re.IGNORECASE)
    return max((at for at, text in enumerate(recent) if pattern.search(text)), default=-1)
