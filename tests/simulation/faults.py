"""When something goes wrong in a simulation, and how often it has."""

from collections import Counter
from contextlib import contextmanager
from random import Random

from tests.machine.crashes import Crashes

_COMMIT_POINTS = 8


class Faults:
    def __init__(self, db, chance: Random):
        self._crashes, self._chance = Crashes(db), chance
        self.counts, self.are_on = Counter(), True

    def draw(self, probability, *kinds):
        """One of the kinds, which counts as having happened, or None."""
        if not self.are_on or self._chance.random() >= probability:
            return None
        self.counts[kind := self._chance.choice(kinds)] += 1
        return kind

    @contextmanager
    def crash(self, probability):
        """Counts only if the block gets as far as the chosen commit."""
        strikes = self.are_on and self._chance.random() < probability
        before = self._crashes.count
        with self._crashes.at(self._chance.randrange(_COMMIT_POINTS) if strikes else None):
            yield
        self.counts["a crash at a commit"] += self._crashes.count - before
