"""Digests by which two texts are known to say the same."""

import unicodedata

from teddy.contracts.values import digest


def text_digest(text: str) -> str:
    """Identifies a message exactly, but for the trimming that agents do."""
    return digest(text.strip())


def gist_digest(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    kept = (" " if unicodedata.category(char).startswith("P") else char for char in folded)
    return digest("".join(kept).split())
