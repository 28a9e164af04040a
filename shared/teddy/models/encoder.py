"""Runs a sentence encoder."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

# ONNX Runtime reads this once, as it is imported. It would otherwise report its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from teddy.models import vectors
from teddy.models.bert import Bert
from teddy.models.encoder_files import ENGLISH, TOKENIZER, Files
from teddy.models.vectors import Floats

# The last layer is trained to say what a text is about, and has lost much of how it was said.
_INNER_LAYERS = [f"/encoder/layer.{n}/output/LayerNorm/Add_1_output_0" for n in (2, 4)]
_OPENING, _ENDING = 80, 48
_UNKNOWN = ("[UNK]", "<unk>")
_FIRST_UNSPACED = "\u3040"
"""From here on come Japanese and Chinese, whose every piece is taken for a word."""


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
    def __init__(self, folder: Path, files: Files = ENGLISH) -> None:
        self.name, self.tag, self.folder, self.files = files.name, files.tag, folder, files
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        self._tokenizing = Lock()
        model = folder / files.model
        self._model = _Onnx(model) if model.suffix == ".onnx" else Bert(model)

    def read(self, text: str) -> Reading:
        """One text a run: the model scales its numbers by batch, so company would change them."""
        return Reading.of(text, self._model.layers(self._ids(text)))

    def vector(self, text: str) -> bytes:
        """What `teddy.models.vectors` compares."""
        return vectors.pack(self.tag, self.read(text).layers[-1])

    def sense(self, text: str) -> vectors.Sense:
        """At the cost of `vector`. The words are in lower case."""
        ids = self._ids(text)
        tokens = self._model.layers(ids)[-1]
        with self._tokenizing:
            pieces = [self._tokenizer.id_to_token(id) or "" for id in ids]
        words: dict[str, Floats] = {}
        for word, start, end in _words(pieces):
            words[word] = tokens[start:end].sum(axis=0) + words.get(word, 0)
        return vectors.Sense(vectors.pack(self.tag, tokens.mean(axis=0)), words)

    def pieces(self, text: str) -> list[tuple[int, str]]:
        """Each token's id, and its letters. An unknown one counts as one letter."""
        with self._tokenizing:
            ids = self._tokenizer.encode(text, padding=None, truncation=None).ids
            named = [self._tokenizer.id_to_token(id) or "" for id in ids]
        letters = ("?" if n in _UNKNOWN else n.removeprefix("##").lstrip("▁") for n in named)
        return list(zip(ids, letters, strict=True))

    def _ids(self, text: str) -> list[int]:
        with self._tokenizing:
            return ends(self._tokenizer.encode(text, padding=None, truncation=None).ids)


def session_for(model: bytes, *, prepacked: bool = False) -> onnxruntime.InferenceSession:
    """On one thread. Prepacking makes the reader a quarter faster, and an encoder 30 MB larger."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Each of these would keep memory to gain a little speed.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.disable_prepacking", "0" if prepacked else "1")
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # A copy of the model, kept only for a change of provider.
    return session


class _Onnx:
    def __init__(self, file: Path) -> None:
        self._session = session_for(file.read_bytes() + b"".join(map(_as_output, _INNER_LAYERS)))

    def layers(self, ids: Sequence[int]) -> list[Floats]:
        batch = np.array([ids], np.int64)
        inputs = {
            "input_ids": batch,
            "attention_mask": np.ones_like(batch),
            "token_type_ids": np.zeros_like(batch),
        }
        layers = self._session.run([*_INNER_LAYERS, "last_hidden_state"], inputs)
        return [layer[0] for layer in layers]


def ends(ids: list[int]) -> list[int]:
    """A long text loses its middle, since the question often comes after what was pasted."""
    return ids if len(ids) <= _OPENING + _ENDING else ids[:_OPENING] + ids[-_ENDING:]


def _words(pieces: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each with its run of pieces. One tokenizer marks those that open a word, one the others."""
    marks_openings = pieces[0] == "<s>"
    words: list[tuple[str, int, int]] = []
    for at, piece in enumerate(pieces):
        if not (letters := piece.lstrip("#▁").lower()).isalnum():
            continue
        continues = not piece.startswith("▁") if marks_openings else piece.startswith("##")
        if continues and letters < _FIRST_UNSPACED and words and words[-1][2] == at:
            word, start, _ = words.pop()
            words.append((word + letters, start, at + 1))
        else:
            words.append((letters, at, at + 1))
    return words


def _as_output(name: str) -> bytes:
    """The protobuf for `graph { output { name } }`, which merges into a model that it follows."""
    message = name.encode()
    for field in (1, 12, 7):
        message = bytes([field << 3 | 2, len(message)]) + message
    return message
