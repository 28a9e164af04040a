"""A text's meaning as bytes: one that names the encoder, and then one for each dimension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Signs = NDArray[np.uint64]

DIMENSIONS = 384
SIZE = 1 + DIMENSIONS


@dataclass(frozen=True)
class Sense:
    """A text's vector, and what each of its words means there."""

    vector: bytes
    words: Mapping[str, Floats] = field(default_factory=dict, repr=False)


def pack(tag: int, values: Floats) -> bytes:
    scaled: Floats = np.rint(values * (127 / (np.abs(values).max() + 1e-9)))
    return bytes([tag]) + scaled.astype(np.int8).tobytes()


def unpack(vector: bytes) -> Floats:
    """Of length one."""
    return unit(np.frombuffer(vector, np.int8, offset=1).astype(np.float32))


def comparable(one: bytes | None, other: bytes | None) -> bool:
    """Whether both exist, and one encoder made them."""
    return bool(one and other and one[0] == other[0])


def similarities(vector: bytes | None, others: Sequence[bytes | None]) -> Floats:
    """The cosine of one vector with each of many, or 0 where they are not comparable."""
    found = np.zeros(len(others), np.float32)
    usable = {at: other for at, other in enumerate(others) if other and comparable(vector, other)}
    if vector and usable:
        rows = np.frombuffer(b"".join(usable.values()), np.int8).reshape(len(usable), -1)
        found[list(usable)] = unit(rows[:, 1:].astype(np.float32)) @ unpack(vector)
    return found


def signs(values: Floats) -> Signs:
    """A bit for each dimension of each row: an eighth of the size, and nearly as telling."""
    return np.packbits(values > 0, axis=-1).view(np.uint64)


def sign_similarities(one: Signs, others: Signs) -> Floats:
    """Estimates the cosine between one row and each of many."""
    apart = np.bitwise_count(others ^ one) @ np.ones(len(one), np.float32)
    estimates: Floats = np.cos(apart * np.float32(np.pi / DIMENSIONS))
    return estimates


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
