"""Estimates a text's tokens for any chat model, erring high, and shortens text to a number of them.

`vocabulary.json.xz` is the tokenizer of SmolLM2 (Hugging Face, Apache 2.0) without its special
tokens. Its vocabulary is small and English, so few others need more.
"""

import lzma
import math
import re
from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import Any

GAP = " … "

_MARGIN = 1.25
"""For a model with a still smaller vocabulary."""
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s)|[。！？]+|$)", re.MULTILINE)
_KEYWORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{4,})")


def count(text: str) -> int:
    whole = text.encode(errors="replace").decode()
    return math.ceil(len(_tokenizer().encode(whole).ids) * _MARGIN)


def shorten(text: str, most: int, about: str = "") -> str:
    """Whole sentences: those that share words with `about`, then the first, the last, the rest."""
    if count(text) <= most:
        return text
    sentences = [each.strip() for each in _SENTENCE.findall(text) if each.strip()]
    wanted, last = _keywords(about), len(sentences) - 1

    def rank(place: int) -> tuple[int, bool]:
        return -len(wanted & _keywords(sentences[place])), place not in (0, last)

    kept: dict[int, str] = {}
    for place in sorted(range(len(sentences)), key=rank):
        room = most - count(GAP)
        if count(sentences[place]) > room:
            kept[place] = _ends(sentences[place], room)
            break
        kept[place] = sentences[place]
        most -= count(sentences[place]) + 1
    marked = (kept.get(place) or GAP for place in range(len(sentences)))
    return re.sub(rf"(?:{GAP} ?)+", GAP.lstrip(), " ".join(marked)).strip()


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    packed = Path(__file__).with_name("vocabulary.json.xz").read_bytes()
    return Tokenizer.from_str(lzma.decompress(packed).decode()).compile()


def _keywords(text: str) -> set[str]:
    return {pair or word for pair, word in _KEYWORD.findall(text.lower())}


def _ends(sentence: str, most: int) -> str:
    """Its beginning and its end, or nothing if too little of them would be left to read."""

    def ends(length: int) -> str:
        return f"{sentence[:length]}{GAP}{sentence[-length:]}"

    lengths = range(1, len(sentence) // 2)
    length = bisect_right(lengths, most, key=lambda length: count(ends(length)))
    return ends(length) if length >= 4 else ""
