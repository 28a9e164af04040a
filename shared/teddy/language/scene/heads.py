"""The trained parts, and the file that holds them. `benchmarks/scenes/train.py` rebuilds it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teddy.language.scene.evidence import Evidence, Exchange, weighted_sides
from teddy.models.vectors import Floats, unit

WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Features:
    """Turns evidence into the numbers that a head weighs."""

    centre: Floats
    spread: Floats
    usual_cues: Floats
    words: NDArray[np.uint32]
    """The checksums of the known words, in order."""
    rarity: Floats

    def of_vectors(self, evidence: Evidence) -> Floats:
        vectors = unit((evidence.vectors - self.centre) / self.spread)
        return np.append(vectors, np.array(evidence.cues, np.float32) - self.usual_cues)

    def of_words(self, evidence: Evidence) -> tuple[NDArray[np.intp], Floats]:
        """The places of the known words, and their strengths, which unknown words dilute."""
        checksums = np.fromiter(evidence.words, np.uint32)
        places = np.searchsorted(self.words, checksums).clip(max=len(self.words) - 1)
        known = self.words[places] == checksums
        rarity = np.where(known, self.rarity[places], self.rarity.max())
        strengths = unit(np.fromiter(evidence.words.values(), np.float32) * rarity)
        return places[known], strengths[known]


@dataclass(frozen=True)
class Head(Features):
    """A linear model with a score for each value: near 1 where it applies, near 0 where not."""

    by_vector: Floats
    by_word: Floats
    bias: Floats

    def scores(self, evidence: Evidence) -> Floats:
        places, strengths = self.of_words(evidence)
        by_vector = self.of_vectors(evidence) @ self.by_vector
        return by_vector + strengths @ self.by_word[places] + self.bias


@dataclass(frozen=True)
class Glossary:
    """Example terms for each subject. It hears the one telling word that an average drowns."""

    centre: Floats
    terms: Floats
    values: NDArray[np.bool_]
    """A row for each value, which marks its terms."""

    def scores(self, exchanges: Sequence[Exchange]) -> Floats:
        """For each value, how near the tokens come to their nearest term of it."""
        total = np.zeros(len(self.values), np.float32)
        for weight, side in weighted_sides(exchanges):
            nearness = (self.terms @ unit(side.tokens - self.centre).T).clip(min=0)
            total += [weight * (nearness[own].max(axis=0) ** 2).sum() for own in self.values]
        return total


@dataclass(frozen=True)
class Weights:
    subject: Head
    glossary: Glossary
    manner: Head

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "Weights":
        with np.load(path, allow_pickle=False) as stored:

            def part(name: str, kind: Any) -> Any:
                return kind(*(_widened(stored[f"{name}.{array.name}"]) for array in fields(kind)))

            return cls(*(part(field.name, field.type) for field in fields(cls)))


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.float32) if array.dtype == np.float16 else array
