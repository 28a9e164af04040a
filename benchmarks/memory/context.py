"""Scores which entries bear on a message: `python -m benchmarks.memory.context [--encoder NAME]`.

`turns.txt` holds model-labelled messages of eight made-up owners, each with the ids of the labels
that bear on it. An owner's field book is their current labels, so no reader's mistake counts.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.memory import owners
from benchmarks.memory.recall import ENCODERS, settings_for
from teddy import schema
from teddy.contracts.memory import By
from teddy.contracts.recall import Turn
from teddy.db.database import Database
from teddy.memory.index import indexing
from teddy.memory.tables import lore
from teddy.models import encoders
from teddy.operations import profiles, recall
from teddy.profiles.profiles import get
from teddy.runtime import Runtime

TUNED_ON = 4
"""The first so many owners."""

Outcome = tuple[set[str], set[str]]
"""The labels that bear on a message, and those that its context held."""


def turns() -> Iterator[tuple[owners.Owner, dict[str, set[str]]]]:
    known = {owner.slug: owner for owner in owners.load("tuning")}
    text = Path(__file__).with_name("turns.txt").read_text(encoding="utf-8")
    for block in re.split(r"^== ", text, flags=re.M)[1:]:
        slug, *lines = block.splitlines()
        labelled = (line.rpartition(" >") for line in lines)
        yield known[slug], {message: set(ids.split()) for message, _, ids in labelled}


def fill(runtime: Runtime, owner: owners.Owner) -> dict[int, str]:
    """Gives each entry's label. None is dated as an event, so none is told for being near."""
    profiles.put(runtime, owner.slug, {"timezone": str(owner.zone)})
    replaced = {id for label in owner.labels.values() for id in label.replaces}
    labels = {}
    with runtime.db.write() as tx:
        profile_id = get(tx, owner.slug, lock=True).id
        fixed = {"profile_id": profile_id, "source_ids": "[]", "times_noted": 1, "by": By.QUOTE}
        for turn in owner.turns:
            said = dict.fromkeys(("first_at", "last_at"), turn.source.completed_at)
            for label in (each for each in turn.labels if each.id not in replaced):
                row = fixed | said | {"gist": label.id, "text": label.words}
                labels[tx.scalars(lore.insert().values(row).returning(lore.c.id))[0]] = label.id
        indexing.note_entries(tx, dict.fromkeys(labels, profile_id))
    while indexing.step(runtime.db, encoders.for_memory(runtime.settings, fetch=True)):
        pass
    return labels


def outcomes(runtime: Runtime, owner: owners.Owner, asked: dict[str, set[str]]) -> list[Outcome]:
    labels = fill(runtime, owner)
    told = (recall.context_for(runtime, owner.slug, Turn(message=each)) for each in asked)
    return [
        (bearing, {labels[id] for id in context.lore_ids})
        for bearing, context in zip(asked.values(), told, strict=True)
    ]


def report(name: str, scored: list[Outcome]) -> None:
    helped = [bool(bearing & told) for bearing, told in scored if bearing]
    quiet = [not told for bearing, told in scored if not bearing]
    right = [id in bearing for bearing, told in scored for id in told]
    print(
        f"{name}: a right entry for {sum(helped)} of {len(helped)} messages that have one; "
        f"no entry for {sum(quiet)} of {len(quiet)} that have none; "
        f"{sum(right)} of {len(right)} entries right"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", choices=ENCODERS, default="english")
    with tempfile.TemporaryDirectory() as home:
        settings = settings_for(home, parser.parse_args().encoder)
        runtime = Runtime(settings, Database(f"sqlite:///{home}/teddy.db"), lambda *_: None)
        schema.migrate(runtime.db)
        scored = [outcomes(runtime, owner, asked) for owner, asked in turns()]
        runtime.db.close()
    report("tuned on", [each for owner in scored[:TUNED_ON] for each in owner])
    report("not tuned on", [each for owner in scored[TUNED_ON:] for each in owner])


if __name__ == "__main__":
    main()
