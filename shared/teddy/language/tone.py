"""What a whole exchange sounds like, judged from its stored vector by two linear models.

The reader marks plain statements. Grief or a cancellation is often only implied, or shows in the
agent's answer.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from teddy.models import vectors
from teddy.models.encoder_files import BY_NAME
from teddy.models.vectors import Floats

WEIGHTS = Path(__file__).with_name("reader") / "weights"


class Tone(NamedTuple):
    """Two chances."""

    sombre: float
    change_of_plan: float


def of(vector: bytes) -> Tone:
    scores = _weights(vector[0]) @ np.append(vectors.unpack(vector), 1)
    return Tone(*(1 / (1 + np.exp(-scores))).tolist())


@cache
def _weights(tag: int) -> Floats:
    """A row for each chance, with its bias last."""
    name = next(name for name, files in BY_NAME.items() if files.tag == tag)
    rows: Floats = np.load(WEIGHTS / f"{name}-tone.npy")
    return rows
