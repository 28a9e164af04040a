"""Finds phrases and sentences in text of any language, however carelessly it was typed."""

import re
import unicodedata
from bisect import bisect_right

Span = tuple[int, int]

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese, which put no space between words."""

_PLAIN = (
    {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | str.maketrans("’‘´ıłŁё\u00a0\u202f\u3000", "'''ilLе   ")
)
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)]*+(?=\s|$)|[。！？]++[」』”）]*+|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|dra|mr|mrs|ms|mme|sr|sra|prof|st|mt|vs|approx|ca|bzw|nr|jan|feb|aug|sept?|oct|nov"
    r"|dec|e\.g|i\.e|z\. ?b|z|u\.s|ph\.d|(?:am|zum|vom|bis|der|den|dem|im|ab|die|seit) \d\d?"
    r"|\d\.\d\d?(?=\.\Z))\.)\Z"
)
_AFTER_AN_ORDINAL = re.compile(
    r"(?<=\d\.) (?:januar|februar|marz|april|mai|ju[nl]i|august|oktober|\w{3,6}ember|geburtstag"
    r"|klasse|stock|semester|woche|monat)\b"
)


def fold(text: str) -> str:
    """In lower case and without accents. Every character keeps its place."""
    return text.lower() if text.isascii() else text.translate(_PLAIN).lower()


def any_of(phrases: str) -> str:
    """A pattern for folded text that matches whole words. Phrases are parted by " | " or lines.

    Each phrase is a regular expression, in which an apostrophe may go untyped.
    """
    listed = [
        phrase.strip().translate(_PLAIN).replace("'", "'?")
        for phrase in re.split(r" \| |\n", phrases)
        if phrase.strip()
    ]
    spaced = "|".join(phrase for phrase in listed if not _HAS_UNSPACED.search(phrase))
    whole_words = [rf"(?<![^\W{UNSPACED}])(?:{spaced})(?![^\W{UNSPACED}])"] if spaced else []
    unspaced = "|".join(filter(_HAS_UNSPACED.search, listed))
    # The look ahead spares text in other scripts from trying each phrase at each character.
    anywhere = [f"(?=[{UNSPACED}])(?:{unspaced})"] if unspaced else []
    return f"(?:{'|'.join(whole_words + anywhere)})"


def phrases(listed: str) -> re.Pattern[str]:
    return re.compile(any_of(listed))


def words(folded: str) -> list[str]:
    """Without apostrophes. A Chinese or Japanese character counts as a word."""
    return _WORD.findall(folded.replace("'", ""))


def sentences(text: str) -> list[Span]:
    folded, spans, start = fold(text), [], 0
    for end in _SENTENCE_END.finditer(text):
        place = end.end()
        if end[0] == "." and (
            _ABBREVIATION.search(folded, max(place - 10, 0), place)
            or _AFTER_AN_ORDINAL.match(folded, place)
        ):
            continue
        spans.append(trimmed(text, start, place))
        start = place
    spans.append(trimmed(text, start, len(text)))
    return [(start, end) for start, end in spans if start < end]


def trimmed(text: str, start: int, end: int, edges: str | None = None) -> Span:
    part = text[start:end].lstrip(edges)
    return end - len(part), end - len(part) + len(part.rstrip(edges))


def parts(text: str, length: int) -> list[Span]:
    """Spans of at most this length that cover the text, each ending with a sentence if it can."""
    if len(text) <= length:
        return [(0, len(text))]
    ends, spans, start = [end for _, end in sentences(text)], [], 0
    while len(text) - start > length:
        last = bisect_right(ends, start + length) - 1
        end = ends[last] if last >= 0 else 0
        if end <= start + length // 2:
            end = text.rfind(" ", start + length // 2, start + length) + 1 or start + length
        spans.append((start, end))
        start = end
    return [*spans, (start, len(text))]
