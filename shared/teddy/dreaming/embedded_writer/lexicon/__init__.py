"""Each language's words for events, the cues around them, and Teddy's phrasings.

A language is one INI file. `[say]` holds the phrasings, one a line, by tone and phase. `[cues]` and
`[threats]` hold phrases as `wording.any_of` reads them, in which `§` stands for a date. Every other
section is a kind of event:

- `sure` names the events that matter in themselves, and `maybe` those that need a sign that they
  do. A line is `phrases => name`, where `{}` is the owner's words in the phrase's group. An English
  line with no name is a noun, which keeps the words that the owner put before it.
- `around` is what people speak of along with it, and `threats` what tends to put an end to it.
"""

import re
from configparser import ConfigParser, SectionProxy
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

from teddy.language.text import phrases

LANGUAGES = ("en", "de", "es", "fr", "zh")

Pattern = re.Pattern[str]


@dataclass(frozen=True)
class Cues:
    # Whose event it is
    me: Pattern
    mine: Pattern
    others: Pattern
    companions: Pattern
    on_behalf: Pattern
    attending: Pattern
    # Whether it matters, and is settled
    stakes: Pattern
    keen: Pattern
    routine: Pattern
    preparing: Pattern
    aside: Pattern
    """Makes what follows a point of reference, as "before" does."""
    purpose: Pattern
    unsure: Pattern
    private: Pattern
    # Grammar
    joint: Pattern
    negation: Pattern
    past: Pattern
    dangling: Pattern
    """Stands for something that both sides already know of."""
    vague: Pattern
    """Names no subject of its own."""
    # What became of it
    cancelled: Pattern
    moved: Pattern
    undone: Pattern
    change: Pattern
    still_on: Pattern
    outcome: Pattern
    harmless: Pattern
    """Looks like a setback and is none."""
    mundane: Pattern
    death: Pattern
    died: Pattern
    """A death, unless it is said of something mundane."""
    # The owner's wishes
    alone: Pattern
    hush: Pattern
    refusal: Pattern
    raising: Pattern
    # The agent's answer
    sympathy: Pattern
    condolence: Pattern
    cheers: Pattern
    promise: Pattern
    assent: Pattern


@dataclass(frozen=True)
class Naming:
    pattern: Pattern
    name: str
    sure: bool


@dataclass(frozen=True)
class Kind:
    key: str
    tone: str
    namings: tuple[Naming, ...]
    around: Pattern
    threats: Pattern


@dataclass(frozen=True)
class Lexicon:
    language: str
    say: dict[str, str]
    cues: Cues
    kinds: dict[str, Kind]


@dataclass(frozen=True)
class _Shared:
    """What a kind has in every language."""

    tone: str
    threats: tuple[str, ...] = ("illness",)


_KINDS = {
    "exam": _Shared("luck"),
    "interview": _Shared("luck"),
    "start": _Shared("luck"),
    "sport": _Shared("luck"),
    "stage": _Shared("luck"),
    "venture": _Shared("luck"),
    "treatment": _Shared("care"),
    "hearing": _Shared("care"),
    "wedding": _Shared("joy", ("illness", "parting")),
    "celebration": _Shared("joy"),
    "date": _Shared("fun"),
    "trip": _Shared("trip", ("illness", "parting")),
    "move": _Shared("plain", ("illness", "parting")),
    "milestone": _Shared("plain", ("illness", "parting")),
    "other": _Shared("plain", ("illness", "parting")),
    "quoted": _Shared("quote", ("illness", "parting")),
    "birthday": _Shared("birthday", ()),
    "anniversary": _Shared("anniversary", ("parting",)),
}
_NOTHING = re.compile("(?!)")


@cache
def of(language: str) -> Lexicon:
    file = ConfigParser(interpolation=None, delimiters=("=",))
    file.read_string(files(__name__).joinpath(f"{language}.ini").read_text(encoding="utf-8"))
    file.read_dict({key: {} for key in _KINDS})
    cues = Cues(**{cue.name: _pattern(file["cues"][cue.name]) for cue in fields(Cues)})
    kinds = {key: _kind(file[key], file["threats"]) for key in _KINDS}
    return Lexicon(language, dict(file["say"]), cues, kinds)


def _kind(section: SectionProxy, threats: SectionProxy) -> Kind:
    shared = _KINDS[section.name]
    namings = tuple(
        Naming(phrases(listed), name, sure=key == "sure")
        for key in ("sure", "maybe")
        for listed, _, name in (row.partition(" => ") for row in section.get(key, "").splitlines())
    )
    feared = "\n".join((section.get("threats", ""), *(threats[key] for key in shared.threats)))
    around = _pattern(section.get("around", ""))
    return Kind(section.name, shared.tone, namings, around, _pattern(feared))


def _pattern(listed: str) -> Pattern:
    return phrases(listed) if listed.strip() else _NOTHING
