"""Chooses what a reader learns from in each epoch, and cuts that into batches."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.memory import owners
from teddy.language.reader.inputs import Input, Inputs
from teddy.models.encoder import Encoder
from training import examples, prompts, variations
from training.examples import Example, Talk

SEED = 21
ENGLISH_SHARE = {"english": 1.0, "multilingual": 0.25}
"""Of the English owners, in each epoch."""
FOR_BOTH = ("casual", "changes", "events", "grave", "occasions", "pasting", "wordy")
"""The English files from which the multilingual reader learns too."""
SCARCE = ("chatting", "grave")
"""The files that are read twice, unless others are named."""
BATCH_TOKENS, LINKS_A_BATCH = 1_000, 32

Batch = list[Example] | list[tuple[Input, Input]]


class Lessons:
    def __init__(
        self, name: str, encoder: Encoder, public: Path, share: float, stressed: Sequence[str] = ()
    ) -> None:
        """`share` is of the owners, but for those of the files that are `stressed`."""
        self._twice = tuple(stressed or SCARCE)
        everyone = [
            each
            for each in owners.load("training")
            if each.slug.startswith(tuple(stressed)) or Random(each.slug).random() < share
        ]
        self._name, self._inputs = name, Inputs(encoder)
        self._english = [each for each in everyone if each.language == "en"]
        if name != "english":
            self._english = [each for each in self._english if each.slug.startswith(FOR_BOTH)]
        self._others = [each for each in everyone if each.language != "en" and name != "english"]
        self._said, self._prompts = examples.said_by(everyone), list(prompts.labelled(public))

    def epoch(self, number: int) -> list[Batch]:
        chance, share = Random(SEED + number), ENGLISH_SHARE[self._name]
        chosen = self._others + chance.sample(self._english, round(share * len(self._english)))
        pairs = [
            (self._said[a], self._said[b], kind) for a, b, kind in examples.pairs(chosen, chance)
        ]
        if self._name == "english":
            pairs += list(variations.pairs(chosen, pairs, chance))
        batches: list[Batch] = [
            *_by_length(
                [e for each in self._talk(chosen, chance) for e in self._marked(each, chance)],
                chance,
            ),
            *_by_length([examples.related(self._inputs, *pair) for pair in pairs], chance),
        ]
        linked = [
            (self._inputs.of_statement(*older), self._inputs.of_statement(*newer))
            for older, newer, kind in pairs
            if kind != "none" and chance.random() < 0.5
        ]
        linked.sort(key=lambda pair: max(len(each.ids) for each in pair) + 6 * chance.random())
        batches += [linked[at : at + LINKS_A_BATCH] for at in range(0, len(linked), LINKS_A_BATCH)]
        chance.shuffle(batches)
        return batches

    def _marked(self, talk: Talk, chance: Random) -> Iterator[Example]:
        return examples.marked(self._inputs, *talk, chance)

    def _talk(self, chosen: Sequence[owners.Owner], chance: Random) -> Iterator[Talk]:
        for owner in chosen:
            times = 2 if owner.slug.startswith(self._twice) else 1
            yield from ((turn.exchange, turn.labels) for turn in owner.turns * times)
            plain = [label for label in owner.labels if label.needs == "nothing"]
            yield from (examples.alone(label) for label in plain if chance.random() < 0.15)
            openers = [
                (s[0].exchange, s[0].labels)
                for s in owner.sessions
                if s and "\n" not in s[0].source.user
            ]
            if openers and chance.random() < 0.6:
                yield examples.joined(chance.sample(openers, chance.randint(1, len(openers))))
        if self._name == "english":
            yield from variations.talk(chosen, chance)
        for exchange, labels in self._prompts:
            speaks_of_self = {"i", "my", "i'm"} & set(exchange.message.lower().split())
            odds = 1 if labels else 0.6 if speaks_of_self else 0.1
            if chance.random() < odds * ENGLISH_SHARE[self._name]:
                yield exchange, labels


def _by_length(some: list[Example], chance: Random) -> Iterator[Batch]:
    batch: list[Example] = []
    for example in sorted(some, key=lambda each: len(each.input.ids) + 3 * chance.random()):
        batch.append(example)
        if len(batch) * len(example.input.ids) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch
