"""Fits the two models of `teddy.language.tone`: `python -m training.tone`."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.dreaming import situations
from benchmarks.memory import owners
from benchmarks.memory.owners import Turn
from teddy.contracts.statements import GRAVE, Link
from teddy.language.reader import WEIGHTS
from teddy.models import vectors
from teddy.models.encoder import Encoder
from teddy.models.encoder_files import BY_NAME, locate
from teddy.models.vectors import Floats

SEED, PENALTY, STEPS = 1, 0.1, 12
KINDS, STRESS = ("grave", "plain", "said_again", "routine"), 4
"""The situations that it learns from too, and how much more each of their exchanges counts."""
OF_EVENTS, OF_THE_REST, OF_ENGLISH = 0.6, 0.08, 0.3
"""The shares of unremarkable exchanges that are taken. The last is for the multilingual encoder."""


def is_sombre(turn: Turn) -> bool:
    return any(
        each.attribute.removeprefix("event.") in GRAVE
        or (each.attribute.startswith(("people.", "pets.")) and Link.ENDS in each.links)
        for each in turn.labels
    )


def changes_a_plan(turn: Turn) -> bool:
    return any(each.links.keys() & {Link.CANCELS, Link.MOVES} for each in turn.labels)


def sample(name: str) -> Iterator[Turn]:
    chance = random.Random(SEED)
    for owner in owners.load("training"):
        is_own = (owner.language == "en") == (name == "english")
        for turn in owner.turns if is_own or name != "english" else ():
            has_event = any(each.is_event for each in turn.labels)
            share = 1 if is_sombre(turn) else OF_EVENTS if has_event else OF_THE_REST
            if chance.random() < share * (1 if is_own else OF_ENGLISH):
                yield turn


def vector(encoder: Encoder, turn: Turn) -> Floats:
    """As the index makes it."""
    sides = (turn.source.user, turn.source.assistant)
    return vectors.unit(np.sum([vectors.unpack(encoder.vector(each)) for each in sides], axis=0))


def fit(rows: Floats, wanted: Sequence[bool], stress: Sequence[float]) -> Floats:
    """Logistic regression, by Newton's method. The bias comes last."""
    given, weights = np.c_[rows, np.ones(len(rows))], np.zeros(rows.shape[1] + 1)
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-given @ weights))
        curve = (given.T * (stress * chances * (1 - chances))) @ given
        slope = given.T @ (stress * (chances - wanted)) + PENALTY * weights
        weights -= np.linalg.solve(curve + PENALTY * np.eye(len(weights)), slope)
    return weights.astype(np.float32)


def of_situations(encoder: Encoder, sombre: Floats) -> Iterator[tuple[Floats, bool]]:
    """Their exchanges have no labels, so a grave one gives the one that sounds most sombre."""
    for each in situations.load("development"):
        if (each.language == "en") == (encoder.name == "english") and each.kind in KINDS:
            rows = [vector(encoder, turn) for turn in each.turns]
            if each.kind == "grave":
                yield max(rows, key=lambda row: row @ sombre[:-1]), True
            else:
                yield from ((row, False) for row in rows)


def train(encoder: Encoder, turns: Sequence[Turn], rows: Floats) -> Floats:
    sombre, evenly = [*map(is_sombre, turns)], [1] * len(turns)
    more, grave = zip(*of_situations(encoder, fit(rows, sombre, evenly)), strict=True)
    return np.array(
        [
            fit(np.r_[rows, more], [*sombre, *grave], evenly + [STRESS] * len(more)),
            fit(rows, [*map(changes_a_plan, turns)], evenly),
        ]
    )


def main() -> None:
    for name, files in BY_NAME.items():
        encoder, turns = Encoder(locate(None, files), files), list(sample(name))
        rows = np.array([vector(encoder, turn) for turn in turns])
        np.save(WEIGHTS / f"tone-{files.tag}.npy", train(encoder, turns, rows))


if __name__ == "__main__":
    main()
