"""What a head is shown of a statement. `benchmarks/memory/train.py` must be run after a change."""

import re
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from teddy.memory.rules.wording import fold, words

_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-zà-ÿ]")
_APOSTROPHES = re.compile(r"\b(?:i(?=m\b|ve\b)|(?:do|ca|wo|is|did|does)n(?=t\b))")


def _kinds() -> dict[str, str]:
    listed = Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8")
    groups = (group.split() for group in fold(listed).split("\n= ")[1:])
    return {word: f"<{kind}>" for kind, *members in groups for word in members}


_KINDS = _kinds()


def of_words(text: str) -> NDArray[np.uint32]:
    """Checksums of its words, their pairs, their parts and their kinds."""
    tokens = [re.sub(r"\d", "0", word) for word in words(fold(text))]
    kinds = [_kind(token, following) for token, following in pairwise([*tokens, ""])]
    general = [kind or token for kind, token in zip(kinds, tokens, strict=True)]
    present = sorted(
        {kind for kind in kinds if kind} | ({"<name>"} if _NAME.search(text) else set())
    )
    found = {
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *map(" ".join, pairwise(["^", *general, "$"])),
        *(f"{token[:5]}-" for token in tokens if len(token) > 4),
        *(f"-{token[-3:]}" for token in tokens if len(token) > 4),
        *(f"{kind}{copy}" for kind in present for copy in "123"),  # A kind counts as three words.
        *(f"{a}&{b}" for place, a in enumerate(present) for b in present[:place]),
        f"#{len(tokens).bit_length()}",
    }
    return np.unique(np.array([zlib.crc32(feature.encode()) for feature in found], np.uint32))


def for_encoder(text: str) -> str:
    """The statement as the encoder is given it, so that careless typing changes little."""
    return _APOSTROPHES.sub(r"\g<0>'", text.lower().replace("’", "'")).rstrip(".!。！ ")


def _kind(token: str, following: str) -> str | None:
    # Chinese and Japanese come a character at a time, and most of their words have two.
    pair = _KINDS.get(token + following) if len(token) == 1 and not token.isascii() else None
    return pair or _KINDS.get(token) or (_KINDS.get(token[:-1]) if token.endswith("s") else None)
