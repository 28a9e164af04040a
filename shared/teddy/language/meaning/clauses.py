"""Cuts a gloss into clauses, and finds whom each is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

from teddy.language.meaning.glossing import Mark, Word
from teddy.language.meaning.lexicon import topic

OWNER = "me"

_VERBS = frozenset(
    {Mark.IS, Mark.HAS, Mark.WAS, Mark.GET, Mark.START, Mark.JOIN, Mark.MOVE, Mark.SWAP}
    | {Mark.PLAN, Mark.MAYBE, Mark.BORN, Mark.CALLED}
    | {Mark.STOP, Mark.FINISH, Mark.LEAVE, Mark.HEAL, Mark.DIE, Mark.SPLIT}
    | {Mark.CANCEL, Mark.POSTPONE}
)
_ADVERBS = frozenset({Mark.NOW, Mark.NOT, Mark.ALSO, Mark.AGAIN, Mark.DATE, Mark.PAST})
_AFTER_A_NAME = frozenset({Mark.AND, Mark.BREAK, Mark.NOW, Mark.NOT})


@dataclass(frozen=True)
class Clause:
    words: tuple[Word, ...]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.text for word in self.words if not word.is_mark)

    def has(self, *texts: str) -> bool:
        return any(text in self.texts for text in texts)

    def after(self, *texts: str) -> frozenset[str]:
        """The terms that follow any of these, as far as the next mark."""
        return frozenset(
            word.text
            for at, text in enumerate(self.texts)
            if text in texts
            for word in takewhile(_is_term, _past_adverbs(self.words[at + 1 :]))
        )

    def followed_by(self, text: str, *others: str) -> bool:
        pairs = zip(self.texts, (*self.texts[1:], Mark.BREAK), strict=True)
        return any(one == text and other in others for one, other in pairs)

    @cached_property
    def opening(self) -> frozenset[str]:
        """The terms before the first mark, as in "Nurse at St Mary's", which has no verb."""
        first = takewhile(_is_term, _past_adverbs(self.words, also=()))
        return frozenset() if any(map(_is_verb, self.words)) else frozenset(w.text for w in first)

    @cached_property
    def names(self) -> frozenset[str]:
        """By their capital, or for those who type none, by their place."""
        found = {word.text for word in self.words if word.capital} | self.after(Mark.CALLED)
        padded = (*self.words, Word(Mark.BREAK))
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
            ends = _is_verb(after) or after.text in _AFTER_A_NAME
            if before.text in beings() and ends and _could_be_a_name(word):
                found.add(word.text)
        return frozenset(found - beings() - topic("calendar")) | self._leading_name

    @cached_property
    def subject(self) -> frozenset[str]:
        """The owner, or the words for someone or something else. Empty if it names none."""
        opening = Clause(tuple(takewhile(lambda word: not _is_verb(word), self.words)))
        first = next((t for t in self.texts if t == Mark.ME or t in beings()), None)
        # "My doctor took me off it" is about the owner.
        others = opening.terms & (beings() if first == Mark.ME else beings() | topic("attribute"))
        owned = self.followed_by(Mark.ME, *beings()) and opening.has(Mark.ME)  # As in Chinese.
        if others and (owned or not opening.has(Mark.ME)):
            return others | opening.terms & self.names
        if first == Mark.ME or opening.has(Mark.ME):
            return frozenset({OWNER})
        return self._leading_name or (
            opening.terms & self.names if self._has_a_title else frozenset()
        )

    @property
    def _has_a_title(self) -> bool:
        """As in "The elder, Sam, is a vet"."""
        return any(self.followed_by(name, Mark.IS) for name in self.names) and not self.has(Mark.MY)

    @cached_property
    def _leading_name(self) -> frozenset[str]:
        """As in "Ola moved", where the capital tells nothing."""
        words = [word for word in self.words if word.text not in _ADVERBS]
        run = list(takewhile(_could_be_a_name, words))
        if not 0 < len(run) < min(3, len(words)) or not _is_verb(words[len(run)]):
            return frozenset()
        return frozenset(word.text for word in run)


@cache
def beings() -> frozenset[str]:
    return topic("partner", "kin", "pet")


def clauses(words: Sequence[Word]) -> Iterator[Clause]:
    """People leave out commas, so a new subject or verb after a whole clause begins another."""
    current: list[Word] = []
    for at, word in enumerate(words):
        ahead = _past_adverbs(words[at + 1 :], also=())
        if word.text == Mark.BREAK and _is_apposition(current, ahead):
            continue
        if word.text == Mark.BREAK or _begins_another(current, word, ahead):
            yield from _around_a_swap(current)
            current = []
        if word.text != Mark.BREAK:
            current.append(word)
    yield from _around_a_swap(current)


def _is_apposition(current: list[Word], ahead: Sequence[Word]) -> bool:
    """As in "My husband, Walt, is a captain" and "I live in Logan Square, Chicago"."""
    if not current or not ahead:
        return False
    lone_name = ahead[0].capital and (len(ahead) == 1 or ahead[1].text == Mark.BREAK)
    someone = any(w.text in beings() for w in current) or (
        current[-1].capital and _is_verb(ahead[0])
    )
    only_a_subject = someone and not any(map(_is_verb, current))
    return lone_name or only_a_subject


def _begins_another(current: list[Word], word: Word, ahead: Sequence[Word]) -> bool:
    verb = next((at for at, each in enumerate(current) if _is_verb(each)), None)
    if verb is None or not ahead:
        return False
    if word.text == Mark.AND:
        return _is_verb(ahead[0]) or ahead[0].text in (Mark.ME, Mark.MY, Mark.THEY)
    whole = not current[-1].is_mark or current[-1].text in (Mark.ANYMORE, Mark.NOW)
    if not (whole and any(map(_is_term, current[verb + 1 :] or current))):
        return False
    if word.text == Mark.MY:
        return not _is_verb(current[-1]) and any(map(_is_verb, ahead[1:3]))
    return word.text in (Mark.ME, Mark.THEY) and _is_verb(ahead[0]) and verb < len(current) - 1


def _around_a_swap(words: list[Word]) -> Iterator[Clause]:
    """ "Swapped X for Y" and "moved from X to Y" end one thing and begin another."""
    texts = [word.text for word in words]
    moved = Mark.MOVE in texts and Mark.FROM in texts and Mark.DATE not in texts
    if Mark.SWAP not in texts and not moved:
        yield from [Clause(tuple(words))] if words else []
        return
    start = texts.index(Mark.FROM if moved else Mark.SWAP)
    joints = (Mark.TO, Mark.FOR, Mark.WITH)
    joint = next((at for at in range(start, len(texts)) if texts[at] in joints), len(texts))
    if texts[joint + 1 : joint + 2] == [Mark.DATE]:
        yield Clause((*words, Word(Mark.POSTPONE)))
    elif moved and joint < len(texts):
        yield Clause((*words[:start], *words[joint:]))
    elif moved:
        yield Clause(tuple(words[:start]))
    else:
        tense = [
            word
            for word in words[:start]
            if word.text in (Mark.PLAN, Mark.MAYBE, Mark.NOT, Mark.PAST)
        ]
        yield Clause((*words[:joint], Word(Mark.STOP)))
        if words[joint + 1 :]:
            kept = [word for word in words[:joint] if word.text in topic("attribute")]
            own = [Word(Mark.MY), *kept, Word(Mark.IS)] if kept else [Word(Mark.GET)]
            yield Clause((*tense, *own, Word(Mark.NOW), *words[joint + 1 :]))


def _past_adverbs(words: Sequence[Word], also: Sequence[str] = (Mark.MY,)) -> Sequence[Word]:
    skipped = takewhile(lambda word: word.text in _ADVERBS or word.text in also, words)
    return words[len(list(skipped)) :]


def _is_term(word: Word) -> bool:
    return not word.is_mark


def _is_verb(word: Word) -> bool:
    return word.text in _VERBS or (word.text in topic("verb") and not word.capital)


def _could_be_a_name(word: Word) -> bool:
    ordinary = topic(
        "verb",
        "weak",
        "body",
        "ailment",
        "occasion",
        "attribute",
        "profession",
        "organiser",
        "calendar",
        "dwelling",
        "group",
        "hours",
    )
    return (
        not word.known
        and word.text.isalpha()
        and word.text.isascii()
        and word.text not in ordinary
        and word.text not in beings()
    )
