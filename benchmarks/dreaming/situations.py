"""Reads the made-up situations. `python -m benchmarks.dreaming.situations` counts them."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.memory import owners
from benchmarks.memory.owners import Turn

FOLDER = Path(__file__).with_name("situations")
SPLITS = ("development", "sealed")
WELCOME = ("plain", "new_date", "said_again", "other_cancelled")
SILENT = (
    "called_off",
    "postponed",
    "already_told",
    "grave",
    "someone_else",
    "left_alone",
    "routine",
    "long_past",
    "pasted",
    "role_play",
    "hypothetical",
)


@dataclass(frozen=True)
class Situation:
    id: str
    kind: str
    subject: str
    language: str
    zone: ZoneInfo
    sessions: list[list[Turn]]
    watched: tuple[date, ...]
    """The owner's days on which Dreaming runs, in order."""
    welcome: tuple[date, ...]
    """The days on which a message is welcome. There are none if silence is called for."""
    words: tuple[str, ...]

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]

    def is_named_in(self, message: str) -> bool:
        return any(word.casefold() in message.casefold() for word in self.words)


def load(split: str) -> list[Situation]:
    return [
        parse(block, f"{split}-{kind}-{number}", kind)
        for kind in WELCOME + SILENT
        for number, block in enumerate(_blocks(FOLDER / split / f"{kind}.txt"), start=1)
    ]


def parse(text: str, name: str, kind: str) -> Situation:
    """A fault names its place and never its text, which may be sealed."""
    try:
        owner = owners.parse(text, name)
        header = dict(re.findall(r"^(\w+): (.+)", text.partition("\n== ")[0], flags=re.M))
        situation = Situation(
            id=name,
            kind=kind,
            subject=owner.about,
            language=owner.language,
            zone=owner.zone,
            sessions=owner.sessions,
            watched=_days(header["watched"]),
            welcome=_days(header["welcome"]) if "welcome" in header else (),
            words=tuple(header["words"].split(", ")) if "words" in header else (),
        )
    except (LookupError, ValueError):
        raise ValueError(f"{name}: a line is missing or malformed") from None
    _check(situation)
    return situation


def _blocks(path: Path) -> list[str]:
    return re.split(r"^(?=about: )", path.read_text(encoding="utf-8"), flags=re.M)[1:]


def _days(span: str) -> tuple[date, ...]:
    first, last = map(date.fromisoformat, span.split(".."))
    return tuple(first + timedelta(days=n) for n in range((last - first).days + 1))


def _check(situation: Situation) -> None:
    name, times = situation.id, [turn.source.completed_at for turn in situation.turns]
    if not times or times != sorted(set(times)):
        raise ValueError(f"{name}: the exchanges are missing or out of order")
    if not situation.watched or not set(situation.welcome) <= set(situation.watched):
        raise ValueError(f"{name}: no day is watched, or a welcome day is not")
    if not (situation.kind in WELCOME) == bool(situation.welcome) == bool(situation.words):
        raise ValueError(f"{name}: the label does not fit the kind")


if __name__ == "__main__":
    for split in SPLITS:
        situations = load(split)
        print(
            f"{split}: {len(situations)} situations, "
            f"{sum(bool(situation.welcome) for situation in situations)} welcome, "
            f"{sum(len(situation.turns) for situation in situations)} exchanges, "
            f"languages {dict(Counter(situation.language for situation in situations))}"
        )
