"""The few bytes that a search reads of every row. Their base64 joins up into that of one array."""

from base64 import b64decode, b64encode
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from teddy.models import vectors

Sketches = NDArray[np.void]

# Its size is a multiple of three, so that the base64 needs no padding.
_LAYOUT = np.dtype(
    [
        ("id", "<i8"),
        ("session", "<u4"),
        ("minute", "<i4"),
        ("length", "<u2"),
        ("encoder", "u1"),
        ("signs", "u8", vectors.DIMENSIONS // 64),
        ("", "V2"),
    ]
)


def minute(at: datetime) -> int:
    return min(int(at.timestamp() // 60), 2**31 - 1)


def write(id: int, session: int, at: datetime, length: int, vector: bytes | None) -> str:
    sketch = np.zeros((), _LAYOUT)
    sketch["id"], sketch["session"] = id, session % 2**32
    sketch["minute"], sketch["length"] = minute(at), min(length, 2**16 - 1)
    if vector:
        sketch["encoder"], sketch["signs"] = vector[0], vectors.signs(vectors.unpack(vector))
    return b64encode(sketch.tobytes()).decode()


def read(joined: str) -> Sketches:
    """In the order of their ids."""
    found = np.frombuffer(b64decode(joined), _LAYOUT)
    ids = found["id"]
    return found if np.all(ids[:-1] < ids[1:]) else found.take(np.argsort(ids, kind="stable"))
