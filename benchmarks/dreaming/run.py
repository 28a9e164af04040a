"""Scores the embedded writer, intake to channel: `python -m benchmarks.dreaming.run [SPLIT]`."""

import argparse
import tempfile
from collections import Counter
from datetime import UTC, date, datetime, time

from benchmarks.dreaming import situations
from benchmarks.dreaming.situations import SPLITS, Situation
from benchmarks.memory.rig import Rig
from teddy.operations import field_book, journal, profiles
from teddy.queues import Service

SLOTS = (time(9), time(14), time(19))
"""The default schedule. Every other setting is a default too."""


def live(rig: Rig, situation: Situation) -> list[tuple[date, str]]:
    """The messages that reached the channel, each with its day."""
    name, sent = situation.id, []
    slots = [datetime.combine(day, at, situation.zone) for day in situation.watched for at in SLOTS]
    turns = [(turn, session[0].source.id) for session in situation.sessions for turn in session]
    rig.clock.now = datetime.combine(situation.watched[0], time(), situation.zone).astimezone(UTC)
    rig.enable_dreaming(name, str(situation.zone), writer="embedded")
    for slot in slots:
        while turns and turns[0][0].source.completed_at <= slot:
            turn, session = turns.pop(0)
            rig.clock.now = max(rig.now, turn.source.completed_at)
            rig.say(name, [turn], session)
            rig.settle()
        rig.clock.now, known = slot.astimezone(UTC), len(rig.receiver.letters)
        rig.nudges.append((Service.SCHEDULER, []))
        rig.settle(without=[Service.STATUS])
        for letter in rig.receiver.letters[known:]:
            sent.append((slot.date(), letter["text"]))
            rig.mirror(letter)
            rig.settle()
    return sent


def is_right(situation: Situation, sent: list[tuple[date, str]]) -> bool:
    """One message on a wrong day spoils a situation."""
    welcome = all(day in situation.welcome for day, _ in sent)
    return welcome and bool(sent) == bool(situation.welcome)


def explain(rig: Rig, situation: Situation) -> None:
    print(f"\n{situation.id}")
    for turn in situation.turns:
        user, assistant = turn.source.user[:200], turn.source.assistant[:50]
        print(f"  {turn.source.completed_at:%a %d %H:%M} {user!r} {assistant!r}")
    for entry in field_book.entries(rig.runtime, situation.id).items:
        print(
            f"  entry: {entry.text!r} {entry.on} {entry.until} {entry.sort} {entry.about.relation}"
        )
    for item in reversed(journal.page(rig.runtime, situation.id).items):
        print(f"  journal: {item.at:%a %d} {item.outcome} {item.message!r} {item.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="development", choices=SPLITS)
    parser.add_argument("--show", action="store_true", help="every message, and the mistakes")
    parser.add_argument("--kinds", nargs="+", help="only these")
    options = parser.parse_args()
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as home, Rig(home) as rig:
        for situation in situations.load(options.split):
            if situation.kind not in (options.kinds or [situation.kind]):
                continue
            right = is_right(situation, sent := live(rig, situation))
            sort = "welcome" if situation.welcome else "silent"
            counts.update([sort, *[f"{sort} right"] * right, *[f"{sort} written"] * bool(sent)])
            counts.update([situation.kind, *[f"{situation.kind} written"] * bool(sent)])
            counts["named"] += right and any(situation.is_named_in(text) for _, text in sent)
            if options.show and not right:
                explain(rig, situation)
            for _, text in sent if options.show else ():
                print(f"sent, {situation.id}: {text}", flush=True)
            profiles.delete(rig.runtime, situation.id)
    astray = counts["welcome written"] - counts["welcome right"]
    print(f"welcome messages sent: {counts['welcome right']} of {counts['welcome']}")
    print(f"of them, with the event named in the owner's words: {counts['named']}")
    print(f"of the others, written to on a wrong day: {astray}")
    print(f"silent situations that got a message: {counts['silent written']} of {counts['silent']}")
    print(f"of them, grave ones: {counts['grave written']} of {counts['grave']}")


if __name__ == "__main__":
    main()
