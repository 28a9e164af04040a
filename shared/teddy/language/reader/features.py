"""What a head is shown of a statement. `benchmarks/memory/train.py` must be run after a change."""

import re
import zlib
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from teddy.language.reader import kinds
from teddy.language.text import fold

_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-zà-ÿ]")
_DIGIT = re.compile(r"\d")
_APOSTROPHES = re.compile(r"\b(?:i(?=m\b|ve\b)|(?:do|ca|wo|is|did|does)n(?=t\b))")


def of_words(text: str) -> NDArray[np.uint32]:
    """Checksums of its words, their pairs, their parts and their kinds."""
    tokens = kinds.split(_DIGIT.sub("0", fold(text)))
    sorts = [kinds.of(token, following) for token, following in pairwise([*tokens, ""])]
    general = [kind or token for kind, token in zip(sorts, tokens, strict=True)]
    in_order = [kind for kind in sorts if kind]
    present = sorted({*in_order, *(["<name>"] if _NAME.search(text) else [])})
    long_words = [token for token in tokens if len(token) > 4]
    found = {
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *map(" ".join, pairwise(["^", *general, "$"])),
        *map(">".join, pairwise(["^", *in_order, "$"])),
        *map("&".join, combinations(present, 2)),
        *(f"{token[:5]}-" for token in long_words),
        *(f"-{token[-3:]}" for token in long_words),
        *(kind + copy for kind in present for copy in "123"),  # A kind counts as three words.
        f"#{len(tokens).bit_length()}",
    }
    return np.array(sorted({zlib.crc32(feature.encode()) for feature in found}), np.uint32)


def for_encoder(text: str) -> str:
    """The statement as the encoder is given it, so that careless typing changes little."""
    return _APOSTROPHES.sub(r"\g<0>'", text.lower().replace("’", "'")).rstrip(".!。！ ")
