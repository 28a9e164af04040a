"""Scores contexts from a large book: `python -m benchmarks.memory.context --help`."""

import argparse
import gzip
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.memory import owners, peer
from benchmarks.memory.book import Book
from benchmarks.memory.owners import Owner, Turn
from benchmarks.memory.rig import Rig
from teddy.contracts import recall
from teddy.operations import context, field_book

LENGTH = 4_000
_SIDE_BY_SIDE = ("interests.", "things.other", "food.taste", "people.friend", "plans.", "other.")
"""Attributes of which a stranger's contradict nothing of the owner's."""

Score = tuple[str, str, bool]
"""A system, a measure, and whether it was met."""


def other_turns() -> list[Turn]:
    """From the training owners. Those that tell nothing open a session, so are no role-play."""
    return [
        turn
        for owner in owners.load("training")
        for session in owner.sessions
        for turn in session
        if owner.language == "en" and (turn.labels or turn is session[0])
        if all(
            each.attribute.startswith(_SIDE_BY_SIDE) and each.needs == "nothing" and not each.links
            for each in turn.labels
        )
    ]


def buried(owner: Owner, others: Sequence[Turn], count: int) -> Owner:
    """With so many more exchanges through their year, of which every fifth tells something."""
    chance, times = Random(owner.slug), sorted(turn.source.completed_at for turn in owner.turns)
    telling, silent = ([t for t in others if bool(t.labels) is each] for each in (True, False))
    added = chance.sample(telling, count // 5) + chance.sample(silent, count - count // 5)
    chance.shuffle(added)
    step, sessions = (times[-1] - times[0]) / count, []
    for number, turn in enumerate(added):
        at = (times[0] + number * step).replace(second=30, microsecond=0)
        source = turn.source.model_copy(update={"id": f"other-{number}", "completed_at": at})
        sessions.append([replace(turn, source=source, labels=[])])
    return replace(owner, sessions=[*owner.sessions, *sessions])


def by_mem0(rig: Rig, texts: Sequence[str], messages: Sequence[str]) -> Iterator[set[str]]:
    """For each message, the best of these texts that fit. Mem0 needs no room for a heading."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=home)
        memory = peer.open_mem0(rig.runtime.settings, home, keywords=True)
        memory.add([{"role": "user", "content": each} for each in texts], user_id="o", infer=False)
        for message in messages:
            found = memory.search(message, top_k=150, filters={"user_id": "o"}, threshold=0)
            best = [each["memory"] for each in found["results"]]
            totals = accumulate(len(each) + 1 for each in best)
            yield {each for each, total in zip(best, totals, strict=True) if total <= LENGTH}
        memory.vector_store.client.close()


def on_owner(rig: Rig, owner: Owner, with_mem0: bool) -> Iterator[Score]:
    book = Book(rig, owner)
    yield from (("Teddy", measure, met) for measure, met, _ in book.contexts())
    if with_mem0:
        said = {label: turn.source.user for turn in owner.turns for label in turn.labels}
        outdated = {said[label] for label in book.outdated}
        texts, messages = [turn.source.user for turn in owner.turns], dict(owner.messages)
        for needed, told in zip(
            messages.values(), by_mem0(rig, texts, list(messages)), strict=True
        ):
            yield "Mem0", "messages with all their facts told", all(said[e] in told for e in needed)
            yield "Mem0", "contexts with no outdated fact", told.isdisjoint(outdated)
            before = {said[old] for each in needed for some in each.links.values() for old in some}
            yield (
                "Mem0",
                "contexts with no outdated form of a needed fact",
                told.isdisjoint(before & outdated),
            )


def on_ikat(
    rig: Rig, person: dict, others: Sequence[Turn], name: str, with_mem0: bool
) -> Iterator[Score]:
    """The person's facts lie among 300 others, in no special place."""
    chance = Random(name)
    notes = chance.sample(sorted({each.words for turn in others for each in turn.labels}), 300)
    notes += person["facts"].values()
    chance.shuffle(notes)
    rig.configure(name)
    for days, note in enumerate(notes):
        field_book.take_notes(rig.runtime, name, [note], rig.now - timedelta(days=days))
    rig.settle()
    turns = [turn for turn in person["turns"] if turn["needs"]]
    told = {"Teddy": []}
    for turn in turns:
        ids = context.for_turn(rig.runtime, name, recall.Turn(message=turn["message"])).lore_ids
        told["Teddy"].append({field_book.entry(rig.runtime, name, id).text for id in ids})
    if with_mem0:
        told["Mem0"] = list(by_mem0(rig, notes, [turn["message"] for turn in turns]))
    for system, contexts in told.items():
        for turn, texts in zip(turns, contexts, strict=True):
            for number in turn["needs"]:
                fact = person["facts"].get(str(number), "").strip()
                yield system, "needed facts told", fact in {each.strip() for each in texts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", choices=owners.SPLITS[1:])
    parser.add_argument("--among", type=int, default=2_000, help="so many other exchanges")
    parser.add_argument("--ikat", type=Path, help="the file of iKAT's people, in place of a split")
    parser.add_argument("--every", type=int, default=1, help="take only each nth English owner")
    parser.add_argument("--mem0", action="store_true", help="needs requirements/benchmarks.txt")
    options, others, scores = parser.parse_args(), other_turns(), defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Rig(home) as rig:
        if options.ikat:
            people = list(map(json.loads, gzip.decompress(options.ikat.read_bytes()).splitlines()))
            runs = (
                on_ikat(rig, each, others, f"p{n}", options.mem0)
                for n, each in enumerate(people[:: options.every])
            )
        else:
            asking = [e for e in owners.load(options.split) if e.language == "en" and e.messages]
            deep = (
                buried(each, others, options.among) if options.among else each
                for each in asking[:: options.every]
            )
            runs = (on_owner(rig, each, options.mem0) for each in deep)
        for system, measure, met in (score for run in runs for score in run):
            scores[measure, system].append(met)
    for (measure, system), met in sorted(scores.items()):
        print(f"{measure}, {system}: {fmean(met):.1%} of {len(met)}")


if __name__ == "__main__":
    main()
