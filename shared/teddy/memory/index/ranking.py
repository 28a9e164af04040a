"""Scoring a profile's rows for a question: all of them roughly, and then the best closely.

The weights were fitted on the tuning part of `benchmarks.memory.recall`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from teddy.memory.index.question import Question
from teddy.memory.index.sketches import Sketches
from teddy.models import vectors
from teddy.models.vectors import Floats, Signs

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]

_WORDS, _MEANING, _CONVERSATION, _TIME = 13, 3.5, 2, 3.4
_NEIGHBOURS = {-1: 0.8, 1: 0.7, -2: 0.6, 2: 0.6}
"""What a word counts for in an exchange so many places away: "it" is often named just before."""
_PAUSE_MINUTES = 6 * 60
"""A session may last for months, so a pause this long begins another conversation."""
_SAME_STEM = 0.7
_LONG, _DAMPING = 800, 0.12
"""A text of more terms than this holds many a word by chance, so each counts for less."""
_UNRELATED, _SAME = 0.2, 0.9
"""The cosine of two words, or two texts, that have nothing or everything in common."""


@dataclass(frozen=True, slots=True)
class Match:
    id: int
    score: float
    similarity: float | None
    """Of the whole texts; None unless an encoder that knows the language read both."""
    shared: float
    """The weight of the words that both hold, in words that no other row holds."""
    covered: float
    """The share of the question's weight that those have."""
    nearest_word: float
    """From 0 to 1: how near in meaning it comes to any one telling word of the question."""

    @property
    def bears(self) -> bool:
        """Whether it is clearly on the same matter."""
        if self.similarity is None:
            return self.shared > 0.3 and self.covered > 0.15
        return self.similarity + 0.25 * max(self.nearest_word, min(self.shared, 1)) > 0.41


class Ranking:
    def __init__(
        self, question: Question, rows: Sketches, holds: Flags, timely: Floats, *, talk: bool
    ) -> None:
        """`holds` says which rows hold each word. With `talk`, they form conversations."""
        order = np.argsort(rows["session"], kind="stable")
        self.rows, self._holds, self._timely = rows.take(order), holds[:, order], timely[order]
        self._question = question
        self._conversation = _conversations(self.rows) if talk else np.arange(len(rows))

        rarity = _rarity(self._holds.sum(axis=1), len(rows))
        self._rarity = question.emphasis * rarity / _rarity(1, len(rows))
        self._weights = self._rarity / (self._rarity.sum() + 1e-9)
        self._known = _TIME * self._timely + _CONVERSATION * self._conversation_scores()
        self._focus = self._focused_vector()

    def shortlist(self, allowed: Flags, most: int) -> Places:
        """The rows that deserve a close look: the best in all, and the nearest in meaning."""
        near = np.zeros(len(self.rows), np.float32)
        if self._focus:
            signs = vectors.signs(vectors.unpack(self._focus))
            near = vectors.sign_similarities(signs, self.rows["signs"])
            near *= self.rows["encoder"] == self._focus[0]
        everything = np.arange(len(self.rows))
        words = self._with_neighbours(self._holds * np.float32(_SAME_STEM), everything)
        rough = self._known + _WORDS * words + _WORDS / 2 * near
        return np.union1d(_best(rough * allowed, most), _best(near * allowed, most // 2))

    def around(self, places: Places) -> Places:
        """These, and their neighbours."""
        found = [places]
        for step in _NEIGHBOURS:
            beside = np.clip(places + step, 0, len(self.rows) - 1)
            found.append(beside[self._conversation[beside] == self._conversation[places]])
        return np.unique(np.concatenate(found))

    def matches(self, places: Places, stored: Mapping[int, tuple[bytes, Signs]]) -> list[Match]:
        """Best first, and the latest among equals. `stored` has the vectors by id."""
        ids, question = self.rows["id"][places].tolist(), self._question
        read = [stored.get(id) for id in ids]
        read = [
            each if each and vectors.comparable(each[0], self._focus) else None for each in read
        ]
        wholes = [each[0] if each else None for each in read]
        holds, alike = self._holds[:, places], self._likeness(read)

        words = np.maximum(0.75 * alike + 0.25 * holds, _SAME_STEM * holds)
        words *= (_LONG / np.maximum(self.rows["length"][places], _LONG)) ** _DAMPING
        near = vectors.similarities(self._focus, wholes)
        scores = self._known[places] + _WORDS * self._with_neighbours(words, places)
        scores += _MEANING * near
        related = (self._with_neighbours(holds, places) > 0) | (self._timely[places] == 1)
        related |= (near > _UNRELATED) & question.understood

        similarities = vectors.similarities(question.vector, wholes)
        telling = np.array([word.telling for word in question.words], bool)
        shared, covered = self._rarity[telling] @ holds[telling], self._weights @ holds
        nearest = alike[telling].max(axis=0, initial=0)
        found = [
            Match(
                id=ids[at],
                score=float(scores[at]),
                similarity=float(similarities[at]) if read[at] and question.understood else None,
                shared=float(shared[at]),
                covered=float(covered[at]),
                nearest_word=float(nearest[at]),
            )
            for at in np.flatnonzero(related).tolist()
        ]
        return sorted(found, key=lambda match: (match.score, match.id), reverse=True)

    def _focused_vector(self) -> bytes | None:
        """The question's vector without its frame, such as "what did I say about"."""
        vector, focus = self._question.vector, self._weights @ self._question.meanings
        read = self._weights @ self._question.meanings.any(axis=1)
        return vectors.pack(vector[0], focus) if vector and read > 0.5 else vector

    def _conversation_scores(self) -> Floats:
        """BM25, in which a word counts once for each exchange that holds it."""
        lengths = np.bincount(self._conversation, self.rows["length"])
        damping = 0.6 + 0.6 * lengths / (lengths.mean() + 1e-9)
        scores = np.zeros(len(lengths), np.float32)
        for weight, holds in zip(self._weights, self._holds, strict=True):
            counts = np.bincount(self._conversation[holds], minlength=len(lengths))
            scores += weight * counts / (counts + damping)
        return scores[self._conversation]

    def _with_neighbours(self, words: Floats | Flags, places: Places) -> Floats:
        """How much of the question each of these rows answers. `words` has a column for each."""
        best, conversation = words.astype(np.float32), self._conversation[places]
        for step, share in _NEIGHBOURS.items():
            beside = np.roll(places, -step) == places + step
            beside &= np.roll(conversation, -step) == conversation
            np.maximum(best, np.roll(words, -step, axis=1) * (np.float32(share) * beside), out=best)
        answered: Floats = self._weights @ best
        return answered

    def _likeness(self, read: Sequence[tuple[bytes, Signs] | None]) -> Floats:
        """For each word of the question and each row, from 0 to 1: the row's nearest word."""
        meanings = self._question.meanings
        alike = np.zeros((len(meanings), len(read)), np.float32)
        worded = {at: each[1] for at, each in enumerate(read) if each and len(each[1])}
        if worded:
            signs = np.concatenate(list(worded.values()))
            starts = np.cumsum([0, *map(len, worded.values())])[:-1]
            for word in np.flatnonzero(meanings.any(axis=1)):
                near = vectors.sign_similarities(vectors.signs(meanings[word]), signs)
                alike[word, list(worded)] = np.maximum.reduceat(near, starts)
        return np.clip((alike - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)


def _conversations(rows: Sketches) -> Places:
    """A number for each, which its exchanges share."""
    opens = (np.diff(rows["session"]) != 0) | (np.abs(np.diff(rows["minute"])) > _PAUSE_MINUTES)
    return np.concatenate([[0], np.cumsum(opens)])


def _rarity(holders: NDArray[np.intp] | int, rows: int) -> Floats:
    counted = np.maximum(holders, 1)
    rarity: Floats = np.log1p((rows - counted + 0.5) / (counted + 0.5), dtype=np.float32)
    return rarity


def _best(scores: Floats, most: int) -> Places:
    """Those above zero, and the latest among equals."""
    least = np.partition(scores, -most)[-most] if len(scores) > most else 0
    places = np.flatnonzero((scores > 0) & (scores >= least))
    return places[np.argsort(scores[places], kind="stable")[-most:]]
