"""Digests by which two texts are known to say the same."""

import re
import unicodedata

from teddy.contracts.values import digest

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, in which a gap parts no words."""
_BETWEEN_UNSPACED = re.compile(rf"(?<=[{_UNSPACED}])\s+|(?<=\S)\s+(?=[{_UNSPACED}])")


def text_digest(text: str) -> str:
    """Identifies a message exactly, but for the trimming that agents do."""
    return digest(text.strip())


def gist_digest(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    kept = (" " if unicodedata.category(char).startswith("P") else char for char in folded)
    return digest(_BETWEEN_UNSPACED.sub("", "".join(kept)).split())
