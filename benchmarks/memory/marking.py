"""What training and scoring share: the encoders, and when a quote counts as a label's words."""

from teddy.language.text import fold, words
from teddy.models.encoder import Encoder
from teddy.models.encoder_files import BY_NAME, locate


def encoders() -> list[Encoder]:
    """Each of Teddy's encoders, fetched if need be."""
    return [Encoder(locate(None, files), files) for files in BY_NAME.values()]


def covers(quote: str, labelled: str, message: str) -> bool:
    """Whether the two overlap in the message by at least half of the shorter one's words."""
    spans = [(start := message.find(part), start + len(part)) for part in (quote, labelled)]
    shared = message[max(start for start, _ in spans) : min(end for _, end in spans)]
    return 2 * _length(shared) >= max(min(_length(quote), _length(labelled)), 1)


def _length(text: str) -> int:
    return len(words(fold(text)))
