"""The trained heads, and the files that hold them. `benchmarks/memory/train.py` rebuilds them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("weights")
WORDS = "words"
"""The head that needs no encoder. Each of the others has its encoder's name."""

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Head:
    """Logistic regression: the odds, as a logarithm, that a statement deserves an entry."""

    words: NDArray[np.uint32]
    """The checksums of the known word features, in order."""
    by_word: Floats
    by_layer: Floats
    bias: Floats

    def score(self, words: NDArray[np.uint32], layers: Floats | None = None) -> float:
        places = np.searchsorted(self.words, words).clip(max=len(self.words) - 1)
        known = places[self.words[places] == words]
        score = self.bias + self.by_word[known].sum(dtype=np.float32) / np.sqrt(len(words))
        return float(score if layers is None else score + (layers * self.by_layer).sum())


@cache
def shipped() -> dict[str, Head]:
    return {path.stem: _load(path) for path in FOLDER.glob("*.npz")}


def _load(path: Path) -> Head:
    with np.load(path, allow_pickle=False) as stored:
        return Head(**stored)
