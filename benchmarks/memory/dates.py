"""Scores the date rules on the made-up owners: `python -m benchmarks.memory.dates [SPLIT]`."""

import argparse
import time
from collections import Counter
from statistics import quantiles

from benchmarks.memory import owners
from teddy.language import dates


def outcome(label: owners.Label, found: dates.When | None) -> str:
    dated = found is not None and found.on is not None
    if label.kind == "fact":
        return "fact: given a date" if dated else "fact: given none"
    if label.on is None:
        return "undated event: given a date" if dated else "undated event: given none"
    if found is None or found.on is None:
        return "dated event: given none"
    first, last = found.on, found.until or found.on
    if found.yearly:  # 29 February is stored in a leap year.
        first = dates.next_occurrence(found, label.on) or first
        last = first + (last - found.on)
    if (first, last, found.yearly) == (label.on, label.until or label.on, label.yearly):
        return "dated event: right"
    if first <= (label.until or label.on) and label.on <= last:
        return "dated event: overlaps"
    return "dated event: wrong"


RIGHT = ("fact: given none", "undated event: given none", "dated event: right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="tuning", choices=owners.SPLITS)
    parser.add_argument("--errors", action="store_true", help="list the errors (tuning only)")
    arguments = parser.parse_args()
    if arguments.errors and arguments.split != "tuning":
        parser.error("the held-out owners are scored in aggregate only")

    counts: Counter[str] = Counter()
    said = [
        (label, turn.said_at)
        for owner in owners.load(arguments.split)
        for turn in owner.turns
        for label in turn.labels
    ]
    for label, said_at in said:
        found = dates.when(label.words, said_at)
        counts[result := outcome(label, found)] += 1
        if arguments.errors and result not in RIGHT:
            print(f"{result} | {said_at:%a %F %H:%M} | {label.words}")
            print(f"    labelled {label.on} {label.until} {label.yearly}, found {found}")

    for result, count in sorted(counts.items()):
        kind = result.partition(":")[0]
        total = sum(n for other, n in counts.items() if other.startswith(kind))
        print(f"{result:30}{count:5} of {total:<5}{count / total:7.1%}")

    for name, call in (("when", dates.when), ("period", lambda t, at: dates.period(t, at.date()))):
        seconds = []
        for label, said_at in said:
            started = time.process_time()
            call(label.words, said_at)
            seconds.append(time.process_time() - started)
        cuts = quantiles(seconds, n=20)
        print(f"{name}: median {cuts[9] * 1000:.2f} ms, p95 {cuts[18] * 1000:.2f} ms of CPU")


if __name__ == "__main__":
    main()
