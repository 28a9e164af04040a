"""Whether a message only hands back what its writer was shown."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from teddy.contracts.ambient import LORE_LENGTH
from teddy.language.text import UNSPACED, fold, sentences, words

Words = tuple[str, ...]

_RUN_OF_INSTRUCTIONS = 7
_RUN_OF_CONVERSATION = 12
_SHORTEST_SENTENCE = 4  # Anyone may say a shorter one again.

_QUOTE = re.compile(
    rf"""[“„"«»「『‘].{{1,{LORE_LENGTH}}}?[”“"»«」』]|(?<!\w)['‘].{{1,{LORE_LENGTH}}}?['’](?!\w)"""
)
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


def repeats_instructions(message: str, instructions: str) -> bool:
    said, told = _words(message), _words(instructions)
    return not set(_runs(said, _RUN_OF_INSTRUCTIONS)).isdisjoint(_runs(told, _RUN_OF_INSTRUCTIONS))


def borrows(message: str, subjects: Collection[str], texts: Sequence[str]) -> bool:
    """Whether it speaks of one of these subjects, though none of the texts does."""
    named = (subject for subject in subjects if subject in fold(message))
    return any(all(subject not in fold(text) for text in texts) for subject in named)


def repeats(message: str, texts: Sequence[str]) -> bool:
    """Whether most of it is copied. A short quote does not count, if anything is said around it."""
    around_quotes = _QUOTE.sub("\n", message)
    own = _sentences(around_quotes if _words(around_quotes) else message)
    whole = {each for text in texts for each in _sentences(text) if _is_long(each)}
    said = tuple(word for sentence in own for word in sentence)
    run = _RUN_OF_CONVERSATION * _characters_a_word(said)
    runs = {each for text in texts for each in _runs(_words(text), run)} if len(said) >= run else ()

    copied, start = set[int](), 0
    for sentence in own:
        if sentence in whole:
            copied.update(range(start, start + len(sentence)))
        start += len(sentence)
    for start, each in enumerate(_runs(said, run)):
        if each in runs:
            copied.update(range(start, start + run))
    return 2 * len(copied) > len(said)


def _words(text: str) -> Words:
    return tuple(words(fold(text)))


def _sentences(text: str) -> list[Words]:
    return [_words(text[start:end]) for start, end in sentences(text)]


def _runs(sequence: Words, length: int) -> Iterator[Words]:
    return (sequence[start : start + length] for start in range(len(sequence) - length + 1))


def _is_long(sentence: Words) -> bool:
    return len(sentence) >= _SHORTEST_SENTENCE * _characters_a_word(sentence)


def _characters_a_word(said: Iterable[str]) -> int:
    """`words` gives Chinese and Japanese one character at a time."""
    return 2 if any(map(_IS_UNSPACED.match, said)) else 1
