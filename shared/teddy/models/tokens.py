"""Counts tokens without a tokenizer, erring high, and shortens text to a number of them.

The measure is SmolLM2's tokenizer: its vocabulary is small and English, so few others need more.
"""

import re
from bisect import bisect_right

GAP = " … "

_JSON_MARK = re.compile(r'"(?:[:,]"?)?|\n')
_ENGLISH = re.compile(
    r"\b(?:the|and|you|your|my|that|with|have|for|it|of|this|they|what|or|if|I|ago|\w*day)\b",
)
_ENGLISH_SPACING = 60  # Characters from one such word to the next, at most.
_KEY = re.compile(r"[a-z_]{1,16}")
_PIECE = r" ?(?:[A-Z]?[a-z]{1,%d}|[A-Z]|[!-/:-@\[-`{-~])|[\x00-\x7f]"
_ENGLISH_PIECE, _OTHER_PIECE = re.compile(_PIECE % 6), re.compile(_PIECE % 2)
# Jargon, slang and random letters, which a vocabulary has no whole word for.
_RARE = re.compile(r"[b-df-gj-kmp-qv-xz][b-df-hj-np-tv-xz]{2}|[a-z]{9}|[a-z][A-Z][a-z]")
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s)|[。！？]+|$)", re.MULTILINE)
_KEYWORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{4,})")


def count(text: str) -> int:
    """Outside ASCII it is one a byte, which no byte-level tokenizer exceeds."""
    outside_ascii = len(text.encode(errors="replace")) - len(text.encode("ascii", "ignore"))
    passages = _JSON_MARK.split(text)
    marks, rare = len(passages) - 1, 2 * len(_RARE.findall(text))
    return outside_ascii + sum(map(_pieces, passages)) + marks + rare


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


def _pieces(passage: str) -> int:
    english = len(_ENGLISH.findall(passage)) * _ENGLISH_SPACING >= len(passage)
    piece = _ENGLISH_PIECE if english or _KEY.fullmatch(passage) else _OTHER_PIECE
    return len(piece.findall(passage))


def _keywords(text: str) -> set[str]:
    return {pair or word for pair, word in _KEYWORD.findall(text.lower())}


def _ends(sentence: str, most: int) -> str:
    """Its beginning and its end, or nothing if too little of them would be left to read."""

    def ends(length: int) -> str:
        return f"{sentence[:length]}{GAP}{sentence[-length:]}"

    lengths = range(1, len(sentence) // 2)
    length = bisect_right(lengths, most, key=lambda length: count(ends(length)))
    return ends(length) if length >= 4 else ""
