"""Scores whole field books, from intake on: `python -m benchmarks.memory.book SPLIT`."""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.memory import owners
from benchmarks.memory.owners import Label, Owner, Turn
from benchmarks.memory.rig import Rig
from teddy.contracts import recall as asking
from teddy.contracts.memory import Entry, Listed, State
from teddy.contracts.statements import Link, Standing
from teddy.language.text import fold, words
from teddy.memory.tables import statements
from teddy.operations import context, field_book, recall

Mark = tuple[str, bool, str]
"""A measure, whether it was met, and the words in question."""

_ENDING = (Link.REPLACES, Link.ENDS, Link.FORGETS)
_FOLLOWING = (Link.SAME, Link.MOVES, Link.CANCELS, Link.OUTCOME)


class Book:
    """An owner's field book, matched with their labels."""

    def __init__(self, rig: Rig, owner: Owner) -> None:
        self.rig, self.owner = rig, owner
        rig.clock.now = max(turn.source.completed_at for turn in owner.turns)
        rig.configure(owner.slug, timezone=str(owner.zone))
        rig.say_all(owner.slug, owner.sessions)
        rig.settle()
        listed = field_book.entries(rig.runtime, owner.slug, listed=Listed.ALL).items
        self.entries = {entry.id: entry for entry in listed}
        self.first: dict[Label, Label] = {}
        """For a repeat, or what became of an event, the first telling."""
        for label in owner.labels:
            earlier = [old for link in _FOLLOWING for old in label.links.get(link, ())]
            self.first[label] = self.first[earlier[0]] if earlier else label
        ending = (
            old for each in owner.labels for link in _ENDING for old in each.links.get(link, ())
        )
        repeated = {old for each in owner.labels for old in each.links.get(Link.SAME, ())}
        self.outdated = {each for each in ending if not each.is_event} - repeated
        self.shown: dict[int, list[Label]] = {}
        """The labels that an entry's words quote."""
        self.holding: defaultdict[Label, list[Entry]] = defaultdict(list)
        times, turns = rig.source_times(), {t.source.completed_at: t for t in owner.turns}
        quoted = [
            (self.entries[row.entry_id], row.text, labels)
            for row in rig.rows(statements, statements.c.entry_id.in_(self.entries))
            for id in json.loads(row.source_ids)
            for labels in [_quoted(row.text, turns[times[id]])]
        ]
        for entry, text, labels in quoted:
            self.shown.setdefault(entry.id, []).extend(labels if text == entry.text else ())
        for entry, _, labels in quoted:
            tellings = {self.first[each] for each in self.shown[entry.id]}
            for label in (each for each in labels if self.first[each] in tellings):
                self.holding[label].append(entry)

    def marks(self) -> Iterator[Mark]:
        for id, entry in self.entries.items():
            alone = [each for each in self.shown[id] if entry.asked or each.needs == "nothing"]
            whole = any(2 * _length(entry.text) >= _length(each.words) for each in alone)
            yield "entries right", whole, entry.in_full
        for label in self.owner.labels:
            tellings = [each for each in self.owner.labels if self.first[each] is label]
            if tellings and label.is_event:
                yield from self._event(tellings)
            elif tellings and not label.attribute.startswith("request."):
                yield from self._fact(tellings)
        yield from self._asked()

    def _fact(self, tellings: list[Label]) -> Iterator[Mark]:
        label, everything = tellings[0], self.owner.labels
        entries = [entry for each in tellings for entry in self.holding[each]]
        yield "facts found", bool(entries), label.words
        if not entries:
            return
        entry, is_current = entries[0], any(each.state is State.CURRENT for each in entries)
        yield (
            "topic right",
            entry.topic == label.attribute.partition(".")[0],
            f"{label.words}: {entry.topic}",
        )
        is_right = entry.about.relation == label.about
        yield "person right", is_right, f"{label.words}: {entry.about.relation}, not {label.about}"
        ending = [
            later
            for later in everything[everything.index(tellings[-1]) :]
            for link in _ENDING
            if set(tellings) & set(later.links.get(link, ()))
        ]
        if ending:
            seen = "" if self.holding[ending[0]] else " (not found)"
            yield (
                "outdated facts retired",
                not is_current,
                f"{label.words} -> {ending[0].words}{seen}",
            )
        elif label.lasts == "always":
            by = self.entries.get(entry.replaced_by or 0)
            yield "true facts left current", is_current, f"{label.words} -> {by and by.text}"

    def _event(self, tellings: list[Label]) -> Iterator[Mark]:
        dated = [each for each in tellings if each.days and Link.OUTCOME not in each.links]
        entries = [entry for each in tellings for entry in self.holding[each]]
        before = [each for each in tellings if Link.OUTCOME not in each.links] or tellings
        live = [
            e for each in before for e in self.holding[each] if e.state is State.CURRENT and e.on
        ]
        if any(Link.CANCELS in each.links for each in tellings):
            is_right = bool(entries) and not live
        elif dated:
            first, _ = dated[-1].days
            is_right = bool(live) and all(
                f"{each.on:%m%d}" == f"{first:%m%d}" if each.yearly else each.on == first
                for each in live
            )
        else:
            is_right = bool(entries) and not live
        got = [(str(each.on), each.state.value) for each in entries]
        told = " -> ".join(each.words for each in tellings)
        said = f"{told}: {dated and dated[-1].days[0]}, got {got}"
        yield "events with their final date and state", is_right, said
        if live and len(before) < len(tellings):
            yield "events known to be told of", live[-1].standing is Standing.TOLD_OF, said

    def _asked(self) -> Iterator[Mark]:
        runtime, name = self.rig.runtime, self.owner.slug
        for question, answer in self.owner.questions:
            found = recall.recall(runtime, name, asking.Query(query=question, limit=3)).sources
            yield "recalled in the best three", any(answer in s.user for s in found), question
        yield from self.contexts()

    def contexts(self) -> Iterator[Mark]:
        """An entry counts as outdated unless it also quotes something that still holds."""
        stale = {id for id, labels in self.shown.items() if labels and {*labels} <= self.outdated}
        for message, needed in self.owner.messages:
            turn = asking.Turn(message=message)
            told = context.for_turn(self.rig.runtime, self.owner.slug, turn, excerpts=True)
            holding = (
                {
                    entry.id
                    for each, held in self.holding.items()
                    if self.first[each] is self.first[label]
                    for entry in held
                }
                for label in needed
            )
            is_whole = all(ids.intersection(told.lore_ids) for ids in holding)
            yield "messages with all their facts told", is_whole, message
            yield "contexts with no outdated fact", stale.isdisjoint(told.lore_ids), message
            before = {
                old for each in needed for link in _ENDING for old in each.links.get(link, ())
            }
            misleading = {entry.id for old in before for entry in self.holding.get(old, ())} & stale
            yield (
                "contexts with no outdated form of a needed fact",
                misleading.isdisjoint(told.lore_ids),
                message,
            )


def _quoted(text: str, turn: Turn) -> list[Label]:
    """The labels that overlap it by half of the shorter one's words. A model's words match all."""
    message = turn.source.user
    if (start := message.find(text)) < 0:
        return turn.labels
    return [
        label
        for label in turn.labels
        for shared in [message[max(start, label.span[0]) : min(start + len(text), label.span[1])]]
        if 2 * _length(shared) >= max(min(_length(text), _length(label.words)), 1)
    ]


def _length(text: str) -> int:
    return len(words(fold(text)))


def _groups(owner: Owner) -> list[str]:
    if owner.language != "en":
        return ["all", "not English", owner.language]
    return ["all", "English", *["terse"] * owner.slug.startswith("terse")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=owners.SPLITS[1:])
    parser.add_argument("--only", default="", help="how the owners' names or language start")
    parser.add_argument("--errors", action="store_true", help="list them (development only)")
    parser.add_argument("--entries", action="store_true", help="list each owner's")
    parser.add_argument("--chat-model", metavar="URL", help="reads in the embedded reader's place")
    options = parser.parse_args()
    if options.errors and options.split == "sealed":
        parser.error("the sealed owners are scored in aggregate only")
    met, total = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as home, Rig(home) as rig:
        if url := options.chat_model:
            rig.restart(model_url=url, memory_reader="endpoint", ambient_proposer="embedded")
        for owner in owners.load(options.split):
            if not (owner.slug.startswith(options.only) or owner.language == options.only):
                continue
            book = Book(rig, owner)
            for entry in reversed(book.entries.values()) if options.entries else ():
                print(entry.state, entry.topic, entry.about.relation, entry.on or "", entry.in_full)
            for measure, right, said in book.marks():
                met.update({(measure, group): right for group in _groups(owner)})
                total.update((measure, group) for group in _groups(owner))
                if options.errors and not right:
                    print(f"{measure}: {said}")
    for measure in sorted({measure for measure, _ in total}):
        shares = (f"{g} {met[m, g] / n:.1%} of {n}" for (m, g), n in total.items() if m == measure)
        print(f"{measure}: {'; '.join(shares)}")


if __name__ == "__main__":
    main()
