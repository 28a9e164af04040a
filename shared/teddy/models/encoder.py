"""Runs the sentence encoder, on one thread."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

# ONNX Runtime reads this once, as it is imported. It would otherwise report its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from teddy.models.encoder_files import MODEL, TOKENIZER

Floats = NDArray[np.float32]

# The last layer is trained to say what a text is about, and has lost much of how it was said.
_INNER_LAYERS = [f"/encoder/layer.{n}/output/LayerNorm/Add_1_output_0" for n in (2, 4)]
_OPENING, _ENDING = 80, 48


@dataclass(frozen=True)
class Reading:
    """What the encoder made of one text."""

    text: str
    tokens: Floats
    """The last layer, a row a token."""
    layers: Floats
    """The mean token of each layer that is read, the last layer last."""

    @classmethod
    def of(cls, text: str, layers: Sequence[Floats]) -> "Reading":
        return cls(text, layers[-1][1:-1], np.stack([layer.mean(axis=0) for layer in layers]))


Read = Callable[[str], Reading]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Each of these three would keep memory to gain a little speed.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.add_session_config_entry("session.disable_prepacking", "1")
        model = (folder / MODEL).read_bytes() + b"".join(map(_as_output, _INNER_LAYERS))
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._session._model_bytes = None  # A 23 MB copy, kept only for a change of provider.

    def read(self, text: str) -> Reading:
        """One text a run: the model scales its numbers by batch, so company would change them."""
        ids = np.array(
            [ends(self._tokenizer.encode(text, padding=None, truncation=None).ids)], np.int64
        )
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        layers = self._session.run([*_INNER_LAYERS, "last_hidden_state"], inputs)
        return Reading.of(text, [layer[0] for layer in layers])


def ends(ids: list[int]) -> list[int]:
    """A long text loses its middle, since the question often comes after what was pasted."""
    return ids if len(ids) <= _OPENING + _ENDING else ids[:_OPENING] + ids[-_ENDING:]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def _as_output(name: str) -> bytes:
    """The protobuf for `graph { output { name } }`, which merges into a model that it follows."""
    message = name.encode()
    for field in (1, 12, 7):
        message = bytes([field << 3 | 2, len(message)]) + message
    return message
