"""Runs the reader's fine-tuned layers. Its word vectors are the base encoder's, read in place."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from teddy.models.encoder import session_for
from teddy.models.encoder_files import Files
from teddy.models.vectors import DIMENSIONS, Floats


def word_vectors(folder: Path, files: Files) -> NDArray[np.generic]:
    """As stored, a row for each token. The network knows how they are scaled."""
    offset, rows, dtype = files.word_table
    return np.memmap(folder / files.model, dtype, "r", offset, (rows, DIMENSIONS))


class Network:
    def __init__(self, weights: Path, folder: Path, files: Files) -> None:
        self._words = word_vectors(folder, files)
        self._session = session_for(weights.read_bytes(), prepacked=True)

    def run(self, ids: Sequence[int], roles: Sequence[int]) -> tuple[Floats, Floats]:
        """Each token's scores, and its state.

        One text a run: the network scales its numbers by batch, so company would change them.
        """
        words = self._words[list(ids)].astype(np.float32)
        inputs = {"words": words[None], "roles": np.array([roles], np.int64)}
        scores, states = self._session.run(["scores", "states"], inputs)
        return scores[0], states[0]
