"""Scores whole field books, from intake on: `python -m benchmarks.memory.book [SPLIT]`."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator

from benchmarks.memory import dates, owners
from benchmarks.memory.marking import covers
from benchmarks.memory.owners import Label, Owner, Turn
from benchmarks.memory.rig import Rig
from teddy.contracts.memory import Entry, Listed, State
from teddy.memory.rules.owner_dates import dates_of
from teddy.operations import field_book


def read(rig: Rig, owner: Owner) -> list[tuple[Entry, list[Turn]]]:
    """Each entry, with the turns that it cites."""
    rig.clock.now = owner.turns[-1].source.completed_at
    rig.configure(owner.slug, timezone=str(owner.zone))
    for session in owner.sessions:
        rig.say(owner.slug, session, session[0].source.id)
    rig.settle()
    times, turns = rig.source_times(), {turn.source.completed_at: turn for turn in owner.turns}
    book = field_book.entries(rig.runtime, owner.slug, listed=Listed.ALL).items
    return [(entry, [turns[times[id]] for id in entry.source_ids]) for entry in book]


def mark(owner: Owner, book: list[tuple[Entry, list[Turn]]]) -> Iterator[tuple[str, bool, str]]:
    """Each measure that applies, whether it was met, and the words in question."""
    entries: dict[str, list[Entry]] = {}
    for entry, turns in book:
        labels = [label for turn in turns for label in _labels_of(entry, turn, turns)]
        yield "precision", bool(labels), entry.text
        for id in {label.id for label in labels}:
            entries.setdefault(id, []).append(entry)
    outdated = {id: new for new in owner.labels.values() for id in new.replaces}
    for id, label in owner.labels.items():
        yield "found", id in entries, label.words
        if id not in entries:
            continue
        ended = [entry.state is State.SUPERSEDED for entry in entries[id]]
        if id in outdated:
            yield "outdated ones superseded", all(ended), f"{label.words} -> {outdated[id].words}"
        else:
            yield "true ones left current", not all(ended), label.words
        if label.on:
            outcomes = {dates.outcome(label, dates_of(entry)) for entry in entries[id]}
            yield "dates right", "dated event: right" in outcomes, label.words
    for secret in (secret for turn in owner.turns for secret in turn.secrets):
        yield "secrets kept out", all(secret not in entry.text for entry, _ in book), secret


def _labels_of(entry: Entry, turn: Turn, cited: list[Turn]) -> list[Label]:
    """An entry shows one wording. Of the other turns that it cites, the repeats count."""
    said = turn.labels + turn.repeats
    if entry.text in turn.source.user:
        return [label for label in said if covers(entry.text, label.words, turn.source.user)]
    repeated = {label.id for each in cited for label in each.repeats}
    return [label for label in said if label.id in repeated]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="held_out", choices=owners.SPLITS)
    parser.add_argument("--encoder", choices=("english", "multilingual"), default="english")
    parser.add_argument("--errors", action="store_true", help="list the errors (tuning only)")
    options = parser.parse_args()
    if options.errors and options.split != "tuning":
        parser.error("the held-out owners are scored in aggregate only")
    met, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as home, Rig(home, memory_encoder=options.encoder) as rig:
        for owner in owners.load(options.split):
            for measure, right, words in mark(owner, read(rig, owner)):
                met[measure] += right
                total[measure] += 1
                if options.errors and not right:
                    print(f"{measure}: {words}")
    for measure, count in sorted(total.items()):
        print(f"{measure:26}{met[measure]:4} of {count:<4}{met[measure] / count:7.1%}")


if __name__ == "__main__":
    main()
