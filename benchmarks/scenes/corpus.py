"""Reads the model-labelled packets and phrases. README.md describes their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from teddy.contracts.ambient import Packet, Source
from teddy.language.scene.categories import FIELDS

_HERE = Path(__file__).parent
_FIELD_OF = {str(value): field for field, values in FIELDS.items() for value in values}


@dataclass(frozen=True)
class Example:
    exchanges: tuple[tuple[str, str], ...]
    labels: dict[str, str]
    topic: str = ""
    language: str = "en"

    def packet(self) -> Packet:
        now = datetime.now(UTC)
        sources = tuple(
            Source(id=str(number), completed_at=now, user=user, assistant=assistant)
            for number, (user, assistant) in enumerate(self.exchanges)
        )
        return Packet(execution_id="example", sources=sources)


def packets(part: str) -> list[Example]:
    """The packets of `training` or `held_out`."""
    return [
        _packet(topic, heading, body)
        for path in sorted((_HERE / part).glob("*.txt"))
        for topic, text in _sections("# ", path.read_text(encoding="utf-8"))
        for heading, body in _sections("= ", text)
    ]


def exchanges() -> list[Example]:
    """Single exchanges, with every label."""
    found = []
    for manner, line in (*_lines("exchanges.txt"), *_lines("other_languages.txt")):
        subject, exchange = line.split(": ", 1)
        user, assistant = exchange.split(" || ")
        found.append(Example(((user, assistant),), _labels(f"{manner} {subject}")))
    return found


def terms() -> list[Example]:
    """Words and phrases, with only a location and a focus."""
    listed = [(subject, term) for subject, line in _lines("terms.txt") for term in line.split(", ")]
    return [
        Example(((text, ""),), _labels(subject))
        for subject, text in (*_lines("subjects.txt"), *listed)
    ]


def _packet(topic: str, heading: str, body: str) -> Example:
    words = heading.split()
    sides = [side.strip() for side in re.split(r"(?m)^[UA]: ", body)[1:]]
    return Example(
        exchanges=tuple(zip(sides[::2], sides[1::2], strict=True)),
        labels=_labels(" ".join(words[: len(FIELDS)])),
        topic=topic,
        language=words[-1] if len(words) > len(FIELDS) else "en",
    )


def _labels(words: str) -> dict[str, str]:
    return {_FIELD_OF[word]: word for word in words.split()}


def _lines(name: str) -> Iterator[tuple[str, str]]:
    for heading, body in _sections("= ", (_HERE / "phrases" / name).read_text(encoding="utf-8")):
        yield from ((heading, line) for line in body.splitlines())


def _sections(mark: str, text: str) -> Iterator[tuple[str, str]]:
    parts = re.split(f"(?m)^{mark}(.*)\n", text)
    return zip(parts[1::2], parts[2::2], strict=True)
