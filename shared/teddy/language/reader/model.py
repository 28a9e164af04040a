"""The shipped weights on top of an encoder's files."""

from functools import lru_cache
from pathlib import Path

from teddy.language.reader import WEIGHTS
from teddy.language.reader.inputs import Input, Inputs
from teddy.models.encoder import Encoder
from teddy.models.reader_network import Network
from teddy.models.vectors import Floats


class Reader:
    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self.tag, self.inputs = encoder.tag, Inputs(encoder)
        self._network = Network(weights / f"{encoder.name}.onnx", encoder.folder, encoder.files)

    def run(self, read: Input) -> tuple[Floats, Floats]:
        return self._network.run(read.ids, read.roles)


on_top_of = lru_cache(maxsize=2)(Reader)
