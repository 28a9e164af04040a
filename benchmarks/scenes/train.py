"""Rebuilds the embedded proposer's weights: `python -m benchmarks.scenes.train`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.scenes import corpus
from benchmarks.scenes.corpus import Example
from teddy.language.scene import evidence
from teddy.language.scene.categories import MANNER, SUBJECT, Fields
from teddy.language.scene.evidence import Evidence, Exchange
from teddy.language.scene.heads import WEIGHTS, Features, Glossary, Head, Weights
from teddy.models.encoder import Encoder, Read
from teddy.models.encoder_files import locate
from teddy.models.vectors import unit

RIDGE = 1.0
CUE_EMPHASIS = 0.55
RARE_VALUE_LIFT = 0.2
"""Ridge regression leans towards the commonest value. This share of its frequency is taken back."""


def default_reader() -> Read:
    return cache(Encoder(locate(None, progress=True)).read)


def train(packets: Sequence[Example], read: Read) -> Weights:
    """Weights from these packets and all the phrases."""
    chats, terms = [*packets, *corpus.exchanges()], corpus.terms()
    return Weights(
        subject=_subject(chats, terms, read),
        glossary=_glossary(chats, terms, read),
        manner=_manner(chats, read),
    )


def save(weights: Weights, path: Path) -> None:
    arrays = {
        f"{part}.{name}": array.astype(np.float16) if array.dtype.kind == "f" else array
        for part, arrays in asdict(weights).items()
        for name, array in arrays.items()
    }
    np.savez_compressed(path, **arrays)


def _subject(chats: Sequence[Example], terms: Sequence[Example], read: Read) -> Head:
    spoken = [evidence.of_subject(_read(chat, read)) for chat in chats]
    listed = [evidence.of_subject(_read(term, read)) for term in terms]
    # Bare terms all lie to one side of sentences, which says nothing about their subject.
    shift = _vectors(spoken).mean(axis=0) - _vectors(listed).mean(axis=0)
    listed = [replace(term, vectors=term.vectors + shift) for term in listed]
    return _fit([*spoken, *listed], _targets([*chats, *terms], SUBJECT), emphasis=[1])


def _glossary(chats: Sequence[Example], terms: Sequence[Example], read: Read) -> Glossary:
    tokens = [side.tokens for chat in chats for pair in _read(chat, read) for side in pair]
    meanings = np.array([read(term.exchanges[0][0]).tokens.mean(axis=0) for term in terms])
    return Glossary(
        centre=np.concatenate(tokens).mean(axis=0),
        # Steps of 1/256 lose nothing that matters, and compress to half the size.
        terms=np.round(unit(meanings - meanings.mean(axis=0)) * 256) / 256,
        values=_targets(terms, SUBJECT).T.astype(bool),
    )


def _manner(chats: Sequence[Example], read: Read) -> Head:
    targets = _targets(chats, MANNER)
    shown = [evidence.of_manner(_read(chat, read)) for chat in chats]
    head = _fit(shown, targets, emphasis=[0.55] * 3 + [0.45] * 3, seen=2)
    return replace(head, bias=head.bias - RARE_VALUE_LIFT * targets.mean(axis=0))


def _fit(
    shown: Sequence[Evidence], targets: np.ndarray, emphasis: Sequence[float], seen: int = 1
) -> Head:
    """Ridge regression on each vector, by its emphasis, and on the words seen often enough."""
    counts = Counter(word for example in shown for word in example.words)
    words = sorted(word for word, count in counts.items() if count >= seen)
    spread = _vectors(shown).std(axis=0)
    features = Features(
        centre=_vectors(shown).mean(axis=0),
        # A few dimensions hardly vary, and must not be magnified.
        spread=np.maximum(spread, np.median(spread, axis=1, keepdims=True)),
        usual_cues=np.mean([example.cues for example in shown], axis=0, dtype=np.float32),
        words=np.array(words, np.uint32),
        rarity=np.log([len(shown) / counts[word] for word in words], dtype=np.float32),
    )
    scale = np.repeat(emphasis, features.centre.shape[1])
    scale = np.append(scale, [CUE_EMPHASIS] * len(features.usual_cues)).astype(np.float32)
    vectors = np.array([features.of_vectors(example) for example in shown]) * scale
    bags = np.zeros((len(shown), len(words)), np.float32)
    for bag, example in zip(bags, shown, strict=True):
        places, strengths = features.of_words(example)
        bag[places] = strengths
    kernel = vectors @ vectors.T + bags @ bags.T + RIDGE * np.eye(len(shown))
    bias = targets.mean(axis=0)
    dual = np.linalg.solve(kernel, targets - bias).astype(np.float32)
    return Head(
        **asdict(features), by_vector=(vectors * scale).T @ dual, by_word=bags.T @ dual, bias=bias
    )


def _read(example: Example, read: Read) -> list[Exchange]:
    return [Exchange(read(user), read(assistant)) for user, assistant in example.exchanges]


def _vectors(shown: Sequence[Evidence]) -> np.ndarray:
    return np.array([example.vectors for example in shown])


def _targets(examples: Sequence[Example], fields: Fields) -> np.ndarray:
    columns = [(name, value) for name, values in fields.items() for value in values]
    rows = [[example.labels[name] == value for name, value in columns] for example in examples]
    return np.array(rows, np.float32)


if __name__ == "__main__":
    save(train(corpus.packets("training"), default_reader()), WEIGHTS)
    print(f"Wrote {WEIGHTS} ({WEIGHTS.stat().st_size // 1000} kB)")
