"""What the trained heads are shown of a conversation."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from teddy.language.scene.cues import cues
from teddy.models.encoder import Reading
from teddy.models.vectors import Floats, unit

_EARLIER = 0.7
"""An exchange's weight beside the one after it."""
_AGENT = 0.75
"""The agent's weight beside the owner's."""

# Chinese and Japanese put no space between words, so there each character stands for one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+(?:'[a-z]+)?|\S")
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")


class Exchange(NamedTuple):
    owner: Reading
    agent: Reading


@dataclass(frozen=True)
class Evidence:
    vectors: Floats
    words: dict[int, float]
    """The weight of each word, by its checksum."""
    cues: tuple[float, ...] = ()


def of_subject(exchanges: Sequence[Exchange]) -> Evidence:
    """What it is about. A side counts by its length, so that "ok, thanks" changes little."""
    sides = list(weighted_sides(exchanges))
    meaning = np.sum(
        [weight * len(side.tokens) ** 0.7 * unit(side.layers[-1]) for weight, side in sides], axis=0
    )
    words = _bag((stem, weight) for weight, side in sides for stem in stems(side.text))
    return Evidence(unit(meaning)[None], words)


def of_manner(exchanges: Sequence[Exchange]) -> Evidence:
    """How it is going. The sides stay apart: "sorry" means one thing from each."""
    weights = _recency(exchanges)
    vectors = [
        np.average([side.layers for side in sides], axis=0, weights=weights)
        for sides in zip(*exchanges, strict=True)
    ]
    words = _bag(
        (f"{speaker} {wording}", weight * share)
        for weight, exchange in zip(weights, exchanges, strict=True)
        for speaker, share, side in (
            ("owner", 1, exchange.owner),
            ("agent", _AGENT, exchange.agent),
        )
        for wording in _wordings(side.text)
    )
    heard = [
        weight * np.array([*cues(_folded(owner.text)), *cues(_folded(agent.text))])
        for weight, (owner, agent) in zip(weights, exchanges, strict=True)
    ]
    return Evidence(np.concatenate(vectors).astype(np.float32), words, tuple(np.max(heard, axis=0)))


def weighted_sides(exchanges: Sequence[Exchange]) -> Iterator[tuple[float, Reading]]:
    for weight, exchange in zip(_recency(exchanges), exchanges, strict=True):
        yield weight, exchange.owner
        yield weight * _AGENT, exchange.agent


def stems(text: str) -> Iterator[str]:
    """The beginnings of words, which outlast most languages' endings."""
    text = _folded(text)
    for word in _WORD.findall(text):
        yield from (f"{word[:4]}-", word[:6])
    for run in _UNSPACED_RUN.findall(text):
        yield from (*run, *map("".join, pairwise(run)))


def _wordings(text: str) -> list[str]:
    tokens = _TOKEN.findall(_folded(text))
    return [*tokens, *map(" ".join, pairwise(["^", *tokens, "$"]))]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _recency(exchanges: Sequence[Exchange]) -> list[float]:
    return [_EARLIER**age for age in reversed(range(len(exchanges)))]


def _bag(words: Iterable[tuple[str, float]]) -> dict[int, float]:
    bag: dict[int, float] = {}
    for word, weight in words:
        checksum = zlib.crc32(word.encode())
        bag[checksum] = max(weight, bag.get(checksum, 0))
    return bag
