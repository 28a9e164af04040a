"""Rebuilds the embedded reader's heads: `python -m benchmarks.memory.train`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.memory import owners, regression
from benchmarks.memory.marking import covers, encoders
from benchmarks.memory.owners import Owner
from teddy.language.reader import features, heads
from teddy.language.reader.clauses import candidates
from teddy.language.reader.heads import Head
from teddy.language.reader.quoting import quotable
from teddy.models.encoder import Encoder

PHRASES = Path(__file__).with_name("phrases")
PENALTY = 0.3
"""How much a large weight costs."""
LAYER_EMPHASIS = 0.012
"""The scale of one of the encoder's standardised numbers, beside word features of length 1."""
READS_AS_A_FACT = 1.0
OWNER_WEIGHT = 2.0
"""An owner's statement was made in a conversation, and counts for more than a listed phrase."""


class Example(NamedTuple):
    text: str
    lasting: bool
    weight: float = 1.0


def examples(tuning: Sequence[Owner]) -> list[Example]:
    """A head is shown no context, so it must not learn from a paste that reads as a fact."""
    listed = list(_phrases())
    by_words = _fit(listed, None)
    return listed + [
        example
        for owner in tuning
        for example in _statements(owner)
        if example.lasting or by_words.score(features.of_words(example.text)) < READS_AS_A_FACT
    ]


def train(shown: Sequence[Example], available: Sequence[Encoder]) -> dict[str, Head]:
    trained = {encoder.name: _fit(shown, encoder) for encoder in available}
    return {heads.WORDS: _fit(shown, None), **trained}


def _phrases() -> Iterator[Example]:
    for path in sorted(PHRASES.glob("*.txt")):
        for block in path.read_text().split("= ")[1:]:
            heading, *lines = block.strip().splitlines()
            for text in (text for line in lines if line for text in line.split(" | ")):
                yield Example(text, heading.startswith("lasting"))


def _statements(owner: Owner) -> Iterator[Example]:
    for turn in owner.turns:
        labelled = [label.words for label in turn.labels + turn.repeats]
        for passage in quotable(turn.source, turn.earlier):
            for candidate in candidates(passage):
                lasting = any(covers(candidate.said, words, turn.source.user) for words in labelled)
                yield Example(candidate.said, lasting, OWNER_WEIGHT)


def _fit(shown: Sequence[Example], encoder: Encoder | None) -> Head:
    bags = [features.of_words(example.text) for example in shown]
    counts = Counter(word for bag in bags for word in bag.tolist())
    words = np.array(sorted(word for word, count in counts.items() if count > 1), np.uint32)
    layers = np.zeros((len(shown), 0, 0))
    if encoder:
        layers = np.array([encoder.read(features.for_encoder(e.text)).layers for e in shown])
    centre, spread = layers.mean(axis=0), layers.std(axis=0)
    # A few dimensions hardly vary, and must not be magnified.
    scale = LAYER_EMPHASIS / np.maximum(spread, np.median(spread) if encoder else 1)
    scaled = ((layers - centre) * scale).reshape(len(shown), centre.size)
    by_word, by_layer, bias = regression.fit(
        [np.searchsorted(words, bag[np.isin(bag, words)]) for bag in bags],
        [len(bag) ** -0.5 for bag in bags],
        scaled,
        np.array([example.lasting for example in shown]),
        np.array([example.weight for example in shown]),
        PENALTY,
    )
    by_layer = by_layer.reshape(centre.shape) * scale
    bias -= (by_layer * centre).sum()
    return Head(words, by_word.astype(np.float16), by_layer.astype(np.float32), np.float32(bias))


if __name__ == "__main__":
    heads.FOLDER.mkdir(exist_ok=True)
    for name, head in train(examples(owners.load("tuning")), encoders()).items():
        np.savez_compressed(path := heads.FOLDER / f"{name}.npz", **asdict(head))
        print(f"Wrote {path.name} ({path.stat().st_size // 1000} kB)")
