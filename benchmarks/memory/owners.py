"""Reads owners' labelled talk. `python -m benchmarks.memory.owners` checks and counts it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from teddy.contracts.ambient import Source
from teddy.contracts.statements import Link
from teddy.language.reader.inputs import Exchange
from teddy.language.reader.outputs import CLASSES
from teddy.language.text import Span

FOLDER = Path(__file__).with_name("owners")
SPLITS = ("training", "development", "sealed")

_MARK = re.compile(r"\[\[((?:(?!\[\[).)+?)\|\|([a-z]+\.[^\]|]+)\]\]")
_NEEDS = {"ask": "question", "prev": "earlier words"}


@dataclass(eq=False)
class Label:
    """A statement, as LABELS.md describes it."""

    words: str
    span: Span
    attribute: str
    about: str = "owner"
    name: Span | None = None
    event_name: Span | None = None
    needs: str = "nothing"
    lasts: str = "always"
    id: str | None = None
    links: dict[Link, list["Label"]] = field(default_factory=dict, repr=False)
    days: tuple[date, date] | None = None

    @property
    def is_event(self) -> bool:
        return self.attribute.startswith("event.")


@dataclass(frozen=True, eq=False)
class Turn:
    source: Source
    exchange: Exchange
    labels: list[Label]


@dataclass(eq=False)
class Owner:
    slug: str
    about: str
    language: str
    zone: ZoneInfo
    sessions: list[list[Turn]]
    messages: list[tuple[str, list[Label]]]
    """Later ones, each with the statements that a good answer needs."""
    questions: list[tuple[str, str]]
    """About past talk, each with words of the message that holds the answer."""

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]

    @property
    def labels(self) -> list[Label]:
        return [label for turn in self.turns for label in turn.labels]


def load(split: str) -> list[Owner]:
    return [
        parse(text, f"{path.stem}-{number}")
        for path in sorted((FOLDER / split).glob("*.txt"))
        for number, text in enumerate(re.split(r"^(?=about: )", path.read_text(), flags=re.M)[1:])
    ]


def parse(text: str, slug: str) -> Owner:
    asked = re.findall(r"^(\?\??) (.*) >(.*)$", text, flags=re.M)
    head, *blocks = re.split(r"^== ", re.sub(r"^\?.*", "", text, flags=re.M), flags=re.M)
    header = dict(line.split(": ", 1) for line in head.splitlines() if line.strip())
    zone, known = ZoneInfo(header["zone"].strip()), dict[str, Label]()
    return Owner(
        slug,
        header["about"],
        header["language"].strip()[:2],
        zone,
        [list(_session(block, slug, zone, known)) for block in blocks],
        [(text, [known[id] for id in ids.split()]) for mark, text, ids in asked if mark == "?"],
        [(text, words.strip()) for mark, text, words in asked if mark == "??"],
    )


def label_of(words: str, start: int, fields: str, known: dict[str, Label]) -> Label:
    """`words` still have their ^^ marks."""
    attribute, *others = fields.split()
    plain = words.replace("^^", "")
    label = Label(plain, (start, start + len(plain)), attribute)
    if named := re.search(r"\^\^(.+?)\^\^", words):
        label.event_name = (start + named.start(), start + named.start() + len(named[1]))
    for key, _, value in (each.partition("=") for each in others):
        if key.startswith("#"):
            label.id = key[1:]
        elif key in _NEEDS:
            label.needs = _NEEDS[key]
        elif key == "who":
            label.about, _, name = value.replace("_", " ").partition(":")
            if name and (at := plain.lower().find(name.lower())) >= 0:
                label.name = (start + at, start + at + len(name))
        elif key == "for":
            label.lasts = value
        elif key == "on":
            days = [date.fromisoformat(each) for each in value.split("..")]
            label.days = (days[0], days[-1])
        else:
            label.links[Link(key)] = [known[id] for id in value.split(",") if id != "?"]
    if not all(getattr(label, name) in CLASSES[name] for name in ("attribute", "about", "lasts")):
        raise ValueError(f"unknown field in {fields}")
    if label.id:
        known[label.id] = label
    return label


def _session(block: str, slug: str, zone: ZoneInfo, known: dict[str, Label]) -> Iterator[Turn]:
    opening, _, body = block.partition("\n")
    start = datetime.fromisoformat(opening.strip()).replace(tzinfo=zone).astimezone(UTC)
    sides = [
        re.sub(r"\n\| ?", "\n", each).strip() for each in re.split(r"^[UA]:", body, flags=re.M)[1:]
    ]
    earlier, question = (), ""
    for number, (marked, answer) in enumerate(zip(sides[::2], sides[1::2], strict=True)):
        message, labels, done = "", [], 0
        for mark in _MARK.finditer(marked):
            message += marked[done : mark.start()]
            labels.append(label_of(mark[1], len(message), mark[2], known))
            message, done = message + labels[-1].words, mark.end()
        message, at = message + marked[done:], start + timedelta(minutes=number)
        source = Source(
            id=f"{slug}-{at:%y%m%d%H%M}", completed_at=at, user=message, assistant=answer
        )
        yield Turn(source, Exchange(message, answer, earlier, question), labels)
        earlier, question = (*earlier[-1:], message), answer


if __name__ == "__main__":
    for split in SPLITS:
        owners = load(split)
        exchanges = sum(len(owner.turns) for owner in owners)
        labels = sum(len(owner.labels) for owner in owners)
        print(f"{split}: {len(owners)} owners, {exchanges} exchanges, {labels} statements")
