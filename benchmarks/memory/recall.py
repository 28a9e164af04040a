"""Scores recall on LoCoMo: `python -m benchmarks.memory.recall FOLDER`.

FOLDER has a folder for each conversation, with `messages.jsonl` as `teddy import` takes it, and
`questions.jsonl`, whose lines hold a `question` and, as `evidence`, the ids of some messages.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean

from teddy import schema
from teddy.contracts.messages import Message
from teddy.contracts.recall import Query
from teddy.db.database import Database
from teddy.memory.index import indexing
from teddy.models import encoders
from teddy.operations import messages, profiles, recall
from teddy.runtime import Runtime
from teddy.settings import Settings

TUNED_ON = ("26", "41", "42")
ENCODERS = ("english", "multilingual", "none")

Score = tuple[bool, float]
"""Whether the best source lies in a session with evidence; the share of it in the best ten."""
Ask = Callable[[str], list[str]]
"""From a question to the ids of the messages in its ten best sources, the best first."""


def settings_for(home: str, encoder: str) -> Settings:
    if encoder == "none":
        return Settings(home=home, encoder_dir=home)
    return Settings(home=home, memory_encoder=encoder)


def lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def score(settings: Settings, url: str, folder: Path) -> Iterator[Score]:
    """The questions are asked a day after the last message."""
    said = [Message(**line) for line in lines(folder / "messages.jsonl")]
    with recalling(settings, url, folder.name, said) as ask:
        for line in lines(folder / "questions.jsonl"):
            yield mark(said, ask(line["question"]), line["evidence"])


def mark(said: list[Message], found: list[str], evidence: list[str]) -> Score:
    session_of = {message.id: message.session for message in said}
    first = bool(found) and session_of[found[0]] in {session_of.get(id) for id in evidence}
    return first, len({*evidence} & {*found}) / len({*evidence})


@contextmanager
def recalling(settings: Settings, url: str, number: str, said: list[Message]) -> Iterator[Ask]:
    """Takes a conversation in and indexes it."""
    now = max(message.at for message in said) + timedelta(days=1)
    runtime = Runtime(settings, Database(url, lambda: now), lambda *_: None)
    schema.migrate(runtime.db)
    profiles.put(runtime, name := f"locomo-{number}", {})
    messages.post(runtime, name, said)
    while indexing.step(runtime.db, encoders.for_memory(settings, fetch=True)):
        pass

    within = exchanges(said)

    def ask(question: str) -> list[str]:
        found = recall.recall(runtime, name, Query(query=question, limit=10)).sources
        return [id for source in found for id in within[source.completed_at]]

    yield ask
    runtime.db.close()


def exchanges(said: list[Message]) -> dict[datetime, list[str]]:
    """The ids of each source's messages, by the time of its answer."""
    found, asked = {}, []
    for message in said:
        asked = [each for each in asked if each.session == message.session] + [message]
        if message.role == "assistant":
            found[message.at], asked = [each.id for each in asked], []
    return found


def report(name: str, scores: list[Score]) -> None:
    if scores:
        first, in_ten = map(fmean, zip(*scores, strict=True))
        print(f"{name}: {len(scores)} questions, first session {first:.3f}, in ten {in_ten:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", choices=ENCODERS, default="english")
    parser.add_argument("--database", metavar="URL", help="an empty one; by default, on SQLite")
    parser.add_argument("--tuning", action="store_true", help="only the part to tune on")
    options = parser.parse_args()
    folders = sorted(file.parent for file in options.folder.glob("*/questions.jsonl"))
    if not folders:
        parser.error(f"{options.folder} holds no conversations")
    with tempfile.TemporaryDirectory() as home:
        settings = settings_for(home, options.encoder)
        url = options.database or f"sqlite:///{home}/teddy.db"
        parts: dict[bool, list[Score]] = {True: [], False: []}
        for folder in folders:
            if (tuned_on := folder.name in TUNED_ON) or not options.tuning:
                parts[tuned_on] += score(settings, url, folder)
    report("tuned on", parts[True])
    if not options.tuning:
        report("not tuned on", parts[False])
        report("all", parts[True] + parts[False])


if __name__ == "__main__":
    main()
