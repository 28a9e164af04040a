"""Prints the embedded reader's figures: `python -m benchmarks.memory.reading --help`."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from benchmarks.memory import owners
from benchmarks.memory.marking import covers, encoders
from benchmarks.memory.owners import EARLIER, Owner, Turn
from teddy.contracts.ambient import SIDE_LENGTH, Source
from teddy.language.reader.quoting import quotes
from teddy.models.encoder import Encoder

Reader = Callable[[Source, Sequence[Source]], list[str]]
Exchange = tuple[Source, Sequence[Source]]


def mark(turn: Turn, quoted: list[str]) -> Iterator[tuple[str, str]]:
    """Each label as found or missed, each quote as right or wrong, and each secret given away."""
    message = turn.source.user
    for label in turn.labels:
        found = any(covers(quote, label.words, message) for quote in quoted)
        yield "found" if found else "missed", label.words
    for quote in quoted:
        right = any(covers(quote, label.words, message) for label in turn.labels + turn.repeats)
        yield "right" if right else "wrong", quote
    for secret in turn.secrets:
        yield "stored" if any(secret in quote for quote in quoted) else "withheld", secret


def on_owners(people: Sequence[Owner], read: Reader) -> Counter[str]:
    turns = (turn for owner in people for turn in owner.turns)
    return Counter(
        verdict for turn in turns for verdict, _ in mark(turn, read(turn.source, turn.earlier))
    )


def locomo(folder: Path) -> Iterator[tuple[Exchange, bool]]:
    """One conversation's exchanges, each with whether the owner's side bears a fact."""
    evidence = {name for fact in _lines(folder / "facts.jsonl") for name in fact["evidence"]}
    sessions: dict[str, list[Source]] = {}
    asked: list[dict] = []
    for message in _lines(folder / "messages.jsonl"):
        asked = [said for said in asked if said["session"] == message["session"]]
        if message["role"] == "user":
            asked.append(message)
        elif asked:
            source = Source(
                id=message["id"],
                completed_at=datetime.fromisoformat(message["at"]),
                user="\n".join(said["text"] for said in asked)[:SIDE_LENGTH],
                assistant=message["text"][:SIDE_LENGTH],
            )
            session = sessions.setdefault(message["session"], [])
            yield (source, session[-EARLIER:]), any(said["id"] in evidence for said in asked)
            session.append(source)
            asked = []


def on_locomo(folders: Sequence[Path], read: Reader) -> Counter[str]:
    counts: Counter[str] = Counter()
    for exchange, bears_fact in (pair for folder in folders for pair in locomo(folder)):
        cited = bool(read(*exchange))
        counts["found" if cited else "missed"] += bears_fact
        counts["right" if bears_fact else "wrong"] += cited
    return counts


def figures(counts: Counter[str]) -> str:
    def share(good: str, bad: str) -> str:
        total = counts[good] + counts[bad]
        return f"{counts[good] / max(total, 1):6.1%} of {total:3}"

    line = f"found {share('found', 'missed')}   precision {share('right', 'wrong')}"
    secrets = counts["stored"] + counts["withheld"]
    return f"{line}   secrets stored {counts['stored']} of {secrets}" if secrets else line


def cost(exchanges: Sequence[Exchange], read: Reader, encoder: Encoder) -> str:
    """Processor time a source, beside that of encoding the source once."""
    start = time.process_time()
    for exchange in exchanges:
        read(*exchange)
    between = time.process_time()
    for source, _ in exchanges:
        encoder.read(f"{source.user}\n{source.assistant}")
    reading, encoding = between - start, time.process_time() - between
    return (
        f"{1000 * reading / len(exchanges):.2f} ms a source, {reading / encoding:.0%} of encoding"
    )


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the embedded reader.")
    parser.add_argument("--split", choices=owners.SPLITS, default="held_out")
    parser.add_argument("--locomo", type=Path, metavar="FOLDER", help="a folder a conversation")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these of LoCoMo's conversations")
    parser.add_argument("--cost", action="store_true", help="also time the reader")
    options = parser.parse_args()
    people, available = owners.load(options.split), encoders()
    english = [owner for owner in people if owner.language == "en"]
    folders = sorted(
        path.parent for path in (options.locomo.glob("*/facts.jsonl") if options.locomo else ())
    )
    folders = [folder for folder in folders if not options.only or folder.name in options.only]
    if options.locomo and not folders:
        parser.error(f"{options.locomo} holds no such conversation")
    for encoder in (None, *available):
        read = partial(quotes, encoder=encoder)
        in_english = on_owners(english, read)
        in_others = on_owners([owner for owner in people if owner not in english], read)
        print(encoder.name if encoder else "words alone")
        print(f"  {options.split:17}{figures(in_english + in_others)}")
        print(f"    English        {figures(in_english)}")
        print(f"    other languages{figures(in_others)}")
        if folders:
            print(f"  LoCoMo           {figures(on_locomo(folders, read))}")
        if options.cost:
            exchanges = [(turn.source, turn.earlier) for owner in people for turn in owner.turns]
            print(f"  cost             {cost(exchanges, read, encoder or available[0])}")


if __name__ == "__main__":
    main()
