"""What simulated owners do besides talking, and their own account of it."""

import json
from collections import Counter

from teddy.contracts.memory import EntryChanges
from teddy.contracts.recall import Turn
from teddy.contracts.relay import Question
from teddy.conversations.tables import sources
from teddy.operations import context, erasing, field_book, importing, relay

_EACH = 0.04
"""The chance of each thing, after a remark."""


class Owners:
    def __init__(self, world, chance, faults):
        self._world, self._chance, self._faults = world, chance, faults
        self.erased, self.relayed, self.private = set(), [], set()
        self.corrections, self.private_told = {}, Counter()
        """By owner and entry, the owner's words; by where, how often something private was told."""

    def after_talk(self, name, posted):
        for act in (self._erase, self._relay, self._correct, self._keep_private):
            if self._chance.random() < _EACH:
                act(name, posted)
        told = context.for_turn(self._world.runtime, name, Turn(message="Where do I live?"))
        self.overhear("a context", told.context or "")

    def overhear(self, where, text):
        self.private_told[where] += sum(each in text for each in self.private)

    def _erase(self, name, posted):
        """And then imports it again, as an old export would."""
        world, words = self._world, posted[0]["text"]
        (row,) = world.rows(sources, sources.c.user_text == words)
        erasing.source(world.runtime, name, str(row.id))
        self.erased.add(words)
        world.clock.advance("1s")
        export = world.runtime.settings.home / "export.jsonl"
        export.write_text("\n".join(json.dumps(each, default=str) for each in posted))
        with self._faults.crash(0.3):
            importing.import_file(world.runtime, name, export)

    def _relay(self, name, _):
        """The answer is regenerated, and the first recording may be cut short."""
        self.relayed.append(words := f"What is {len(self.relayed)} times nine?")
        question = Question(words, (), "", None)
        with self._faults.crash(0.5):
            relay.record(self._world.runtime, name, question, "One answer.")
        relay.record(self._world.runtime, name, question, "Another answer.")

    def _correct(self, name, _):
        self._change(name, f"Lives in house {self._chance.getrandbits(40)}.")

    def _keep_private(self, name, _):
        words = f"Lives in hideout {self._chance.getrandbits(40)}."
        if self._change(name, words, private=True):
            self.private.add(words)

    def _change(self, name, words, **more):
        for entry in field_book.entries(self._world.runtime, name).items:
            if (name, entry.id) not in self.corrections:
                changes = EntryChanges(text=words, **more)
                field_book.change(self._world.runtime, name, entry.id, changes)
                self.corrections[name, entry.id] = words
                return True
        return False
