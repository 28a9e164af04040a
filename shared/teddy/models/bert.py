"""Runs a BERT encoder with NumPy, for a model that is published as safetensors."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from teddy.models.vectors import Floats

_EPSILON = 1e-12


class Bert:
    def __init__(self, file: Path, heads: int = 12) -> None:
        self._heads = heads
        self._weights = _mapped(file)
        self._depth = sum(name.endswith("query.weight") for name in self._weights)

    def layers(self, ids: Sequence[int]) -> list[Floats]:
        """Those at a half, five sixths and all of its depth, a row a token."""
        states = (
            self._weights["embeddings.word_embeddings.weight"][list(ids)]
            + self._weights["embeddings.position_embeddings.weight"][: len(ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        layers = [self._norm("embeddings", states)]
        for number in range(self._depth):
            layers.append(self._layer(f"encoder.layer.{number}", layers[-1]))
        return [layers[self._depth * sixths // 6] for sixths in (3, 5, 6)]

    def _layer(self, name: str, states: Floats) -> Floats:
        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", states)
            .reshape(len(states), self._heads, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attention /= attention.sum(axis=-1, keepdims=True)
        attended = (attention @ value).swapaxes(0, 1).reshape(states.shape)
        states = states + self._dense(f"{name}.attention.output.dense", attended)
        states = self._norm(f"{name}.attention.output", states)
        wide = self._dense(f"{name}.intermediate.dense", states)
        wide *= 0.5 * (1 + np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide)))  # GELU
        return self._norm(f"{name}.output", states + self._dense(f"{name}.output.dense", wide))

    def _dense(self, name: str, states: Floats) -> Floats:
        weighted: Floats = states @ self._weights[f"{name}.weight"].T
        return weighted + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Floats) -> Floats:
        states = states - states.mean(axis=-1, keepdims=True)
        states /= np.sqrt(states.var(axis=-1, keepdims=True) + _EPSILON)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normed: Floats = states * scale + shift
        return normed


def _mapped(file: Path) -> dict[str, Floats]:
    """Not copied: most of the file is a vocabulary, of which an owner's language uses little."""
    data = np.asarray(np.memmap(file, mode="r"))
    (length,) = struct.unpack("<Q", data[:8].tobytes())
    body = data[8 + length :]
    return {
        name: body[slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8 : 8 + length].tobytes()).items()
        if entry.get("dtype") == "F32"
    }
