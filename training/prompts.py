"""Real people's prompts. Their text is not in this project, only labels by id and offset."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from benchmarks.memory.owners import Label, label_of
from teddy.language.reader.inputs import Exchange

LABELS = Path(__file__).with_name("prompt_labels.tsv")
HELD_OUT = 2_000

_LABELLED_LENGTH = 600
_COMMANDS = 1_500
_MAY_TELL = (
    "change_",
    "book_",
    "calendar",
    "travel_",
    "remind",
    "pto_",
    "schedule",
    "plug",
    "inte",
)
"""CLINC150's intents whose commands often hold a name, a wish or an event. They have no labels."""


def held_out(folder: Path) -> list[dict[str, str]]:
    return _prompts(folder)[:HELD_OUT]


def labelled(folder: Path) -> Iterator[tuple[Exchange, list[Label]]]:
    marks = defaultdict(list)
    for id, start, end, fields in (line.split("\t") for line in LABELS.read_text().splitlines()):
        marks[id].append((int(start), int(end), fields))
    for row in _prompts(folder)[HELD_OUT:]:
        text = row["text"][:_LABELLED_LENGTH]
        labels = [label_of(text[a:b], a, fields, {}) for a, b, fields in marks[row["id"]]]
        yield Exchange(text), labels
    commands = [
        row["text"]
        for row in _rows(folder, "clinc150")
        if " my " in row["text"] and not row["intent"].startswith(_MAY_TELL)
    ]
    for text in sorted(commands, key=lambda text: crc32(text.encode()))[:_COMMANDS]:
        yield Exchange(text), []


def _prompts(folder: Path) -> list[dict[str, str]]:
    rows = _rows(folder, "prism") + _rows(folder, "oasst1")
    return sorted(rows, key=lambda row: crc32(row["id"].encode()))


def _rows(folder: Path, name: str) -> list[dict[str, str]]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]
