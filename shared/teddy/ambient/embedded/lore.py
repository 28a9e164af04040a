"""Picks the owner's sentences that state a lasting fact or plan."""

import re
from collections.abc import Callable, Iterator, Sequence

from teddy.ambient.embedded.secrecy import may_hold_a_secret, names_a_secret
from teddy.contracts.ambient import LORE_ENTRIES, LORE_LENGTH, SIDE_LENGTH, LoreEntry, Source

_LASTING = 0.6
"""The score from which a sentence is quoted. A missed fact costs less than a wrong one."""

_BORROWED = re.compile(r'```.*?(?:```|\Z)|"[^"]*"|“[^“”]*”|^(?:>| {4}|\t)[^\n]*', re.S | re.M)
_ANOTHER_VOICE = re.compile(
    r"\b(?:pretend|imagine|suppose|hypothetical|role-?play|act as|in character|translate|proofread"
    r"|rewrite|reword|rephrase|summari[sz]e|forwarded message)|^(?:from|subject):|^dear |:\s*$",
    re.I | re.M,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bM[rs]s\.)(?<!\b[MS][st]\.)\s+|\n")
_FIRST_PERSON = re.compile(
    r"\b(?:i|im|my|we|our|call me"
    r"|soy|tengo|vivo|mi|ich|mein\w*|wir|je|j(?=['’])|mon|nous|abito|mi[ao]|sou|moro|tenho|meu|minha)\b",
    re.I,
)
# Questions, code, doubts, jokes, and sentences that make no sense without their conversation.
_UNQUOTABLE = re.compile(
    r"[?\x00`{}<>]|\b(?:if|wish|might|maybe|kidding|lol|you|your|him|them)\b", re.I
)


def quote(sources: Sequence[Source], lasting: Callable[[str], float]) -> tuple[LoreEntry, ...]:
    """The most lasting sentences, each citing the sources in which it was said."""
    said_in: dict[str, dict[str, None]] = {}
    guarded = [names_a_secret(f"{source.user} {source.assistant}") for source in sources]
    for place, source in enumerate(sources):
        # A secret may be asked for in one exchange and given in the next, or named afterwards.
        if not any(guarded[max(place - 1, 0) : place + 2]):
            for sentence in candidates(source.user):
                said_in.setdefault(sentence, {})[source.id] = None
    scores = {sentence: lasting(sentence) for sentence in said_in}
    return tuple(
        LoreEntry(text=sentence, source_ids=tuple(said_in[sentence]))
        for sentence in sorted(scores, key=scores.__getitem__, reverse=True)[:LORE_ENTRIES]
        if scores[sentence] >= _LASTING
    )


def candidates(text: str) -> Iterator[str]:
    """The whole statements that the owner makes about themselves, in their own voice."""
    if _ANOTHER_VOICE.search(text):
        return
    # The mark left in place of a quotation rules out the sentence around it.
    sentences = _SENTENCE_END.split(_BORROWED.sub("\x00", text))
    if len(text) >= SIDE_LENGTH:
        sentences.pop()  # Intake may have cut it short.
    for sentence in map(str.strip, sentences):
        if (
            len(sentence) <= LORE_LENGTH
            and " " in sentence
            and _FIRST_PERSON.search(sentence)
            and not _UNQUOTABLE.search(sentence)
            and not may_hold_a_secret(sentence)
        ):
            yield sentence
