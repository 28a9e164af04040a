"""Runs a BERT encoder from its safetensors, to compare encoders that have no ONNX file."""

import json
import struct
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from teddy.models.encoder import Read, Reading, ends


class Bert:
    def __init__(self, repository: str) -> None:
        self.config = json.loads(Path(hf_hub_download(repository, "config.json")).read_bytes())
        self.weights = _tensors(Path(hf_hub_download(repository, "model.safetensors")))
        self.tokenizer = Tokenizer.from_file(
            hf_hub_download(repository, "tokenizer.json")
        ).compile()

    def reader(self) -> Read:
        return cache(self._read)

    def _read(self, text: str) -> Reading:
        ids = ends(self.tokenizer.encode(text, padding=None, truncation=None).ids)
        states = (
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][: len(ids)]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        layers = [self._norm("embeddings", states)]
        for number in range(self.config["num_hidden_layers"]):
            layers.append(self._layer(f"encoder.layer.{number}", layers[-1]))
        depth = len(layers) - 1
        return Reading.of(text, [layers[depth * sixths // 6] for sixths in (3, 5, 6)])

    def _layer(self, name: str, states: np.ndarray) -> np.ndarray:
        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", states)
            .reshape(len(states), self.config["num_attention_heads"], -1)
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

    def _dense(self, name: str, states: np.ndarray) -> np.ndarray:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, name: str, states: np.ndarray) -> np.ndarray:
        states = states - states.mean(axis=-1, keepdims=True)
        states /= np.sqrt(states.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return states * scale + shift


def _tensors(path: Path) -> dict[str, np.ndarray]:
    data = path.read_bytes()
    (length,) = struct.unpack_from("<Q", data)
    body = memoryview(data)[8 + length :]
    return {
        name: np.frombuffer(body[slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8 : 8 + length]).items()
        if entry.get("dtype") == "F32"
    }
