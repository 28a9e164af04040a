"""Reads the made-up owners' years. `python -m benchmarks.memory.owners` checks and counts them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from teddy.contracts.ambient import SIDE_LENGTH, Source

FOLDER = Path(__file__).with_name("owners")
SPLITS = ("tuning", "held_out")
EARLIER = 12
"""How many preceding exchanges of its session the reader is shown with a source."""

_DAY = r"\d{4}-\d\d-\d\d"
_LABEL = re.compile(
    rf"\+ (?P<id>\S+) (?:fact|event (?:\?|(?P<on>{_DAY})(?:\.\.(?P<until>{_DAY}))?))"
    r"(?P<yearly> yearly)?(?: replaces (?P<replaces>[^:]+))?: (?P<words>.+)"
)
_REPEAT = re.compile(r"= (?P<id>[^\s:]+): (?P<words>.+)")


@dataclass(frozen=True)
class Label:
    """A lasting fact or an event, in the owner's exact words."""

    id: str
    kind: str
    words: str
    on: date | None = None
    until: date | None = None
    yearly: bool = False
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Turn:
    source: Source
    said_at: datetime
    """In the owner's zone."""
    earlier: tuple[Source, ...]
    labels: tuple[Label, ...]
    repeats: tuple[Label, ...]
    """Earlier labels that are said again, each with its new words."""
    secrets: tuple[str, ...]


@dataclass(frozen=True)
class Owner:
    slug: str
    about: str
    language: str
    zone: ZoneInfo
    sessions: tuple[tuple[Turn, ...], ...]

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]

    @property
    def labels(self) -> dict[str, Label]:
        return {label.id: label for turn in self.turns for label in turn.labels}


def load(split: str) -> list[Owner]:
    return [parse(path.read_text(), path.stem) for path in sorted((FOLDER / split).glob("*.txt"))]


def parse(text: str, slug: str) -> Owner:
    """A fault names its place and never its text, which may be held out."""
    head, *blocks = re.split(r"^== ", text, flags=re.M)
    header = dict(line.split(": ", 1) for line in head.splitlines() if line.strip())
    zone, known = ZoneInfo(header["zone"]), {}
    sessions = tuple(tuple(_session(block, slug, zone, known)) for block in blocks)
    return Owner(slug, header["about"], header["language"], zone, sessions)


def _session(block: str, slug: str, zone: ZoneInfo, known: dict[str, Label]) -> Iterator[Turn]:
    opening, _, body = block.partition("\n")
    start = datetime.fromisoformat(opening.strip()).replace(tzinfo=zone)
    sources: list[Source] = []
    for number, exchange in enumerate(re.split(r"^(?=U:)", body, flags=re.M)[1:]):
        said_at = start + timedelta(minutes=number)
        name = f"{slug}-{said_at:%Y%m%dT%H%M}"
        user, *marks, assistant = _lines(exchange)
        if not assistant.startswith("A:"):
            raise ValueError(f"{name}: the exchange does not end with an answer")
        source = Source(
            id=name,
            completed_at=said_at.astimezone(UTC),
            user=user[2:].strip()[:SIDE_LENGTH],
            assistant=assistant[2:].strip()[:SIDE_LENGTH],
        )
        labels, repeats, secrets = _marks(marks, known, name)
        if not all(w in user for w in (*secrets, *(label.words for label in labels + repeats))):
            raise ValueError(f"{name}: a label's words are not in the owner's message")
        yield Turn(source, said_at, tuple(sources[-EARLIER:]), labels, repeats, secrets)
        sources.append(source)


def _lines(exchange: str) -> list[str]:
    """The exchange's lines, each joined with those that continue it."""
    lines: list[str] = []
    for line in exchange.splitlines():
        if line.startswith("|"):
            lines[-1] += f"\n{line[2:]}"
        elif line.strip():
            lines.append(line.rstrip())
    return lines


def _marks(
    lines: list[str], known: dict[str, Label], name: str
) -> tuple[tuple[Label, ...], tuple[Label, ...], tuple[str, ...]]:
    labels, repeats, secrets = [], [], []
    for line in lines:
        if line.startswith("! "):
            secrets.append(line[2:])
        elif (repeat := _REPEAT.fullmatch(line)) and repeat["id"] in known:
            repeats.append(replace(known[repeat["id"]], words=repeat["words"]))
        elif (found := _LABEL.fullmatch(line)) and found["id"] not in known:
            labels.append(label := _label(found))
            if not all(old in known for old in label.replaces):
                raise ValueError(f"{name}: a label replaces one that was never given")
            known[label.id] = label
        else:
            raise ValueError(f"{name}: a line is no label, or its id is unknown or given twice")
    return tuple(labels), tuple(repeats), tuple(secrets)


def _label(found: re.Match[str]) -> Label:
    on, until = (found[end] and date.fromisoformat(found[end]) for end in ("on", "until"))
    return Label(
        id=found["id"],
        kind=found[0].split()[2].rstrip(":"),
        words=found["words"],
        on=on,
        until=until,
        yearly=bool(found["yearly"]),
        replaces=tuple((found["replaces"] or "").replace(",", " ").split()),
    )


if __name__ == "__main__":
    for split in SPLITS:
        owners = load(split)
        turns = [turn for owner in owners for turn in owner.turns]
        print(
            f"{split}: {len(owners)} owners, {len(turns)} exchanges, "
            f"{sum(len(turn.labels) for turn in turns)} labels, "
            f"{sum(len(turn.secrets) for turn in turns)} secrets"
        )
