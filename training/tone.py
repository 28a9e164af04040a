"""Fits the two models of `teddy.language.tone`: `python -m training.tone`."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.memory import owners
from benchmarks.memory.owners import Turn
from teddy.contracts.statements import GRAVE, Link
from teddy.language.reader.model import WEIGHTS
from teddy.models import vectors
from teddy.models.encoder import Encoder
from teddy.models.encoder_files import BY_NAME, locate
from teddy.models.vectors import Floats

SEED, PENALTY, STEPS = 1, 0.1, 12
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


def fit(rows: Floats, turns: Sequence[Turn]) -> Floats:
    """Logistic regression, by Newton's method."""
    given, fitted = np.c_[rows, np.ones(len(rows))], []
    for question in (is_sombre, changes_a_plan):
        wanted, weights = np.array([*map(question, turns)]), np.zeros(given.shape[1])
        for _ in range(STEPS):
            chances = 1 / (1 + np.exp(-given @ weights))
            curve = (given.T * (chances * (1 - chances))) @ given + PENALTY * np.eye(len(weights))
            weights -= np.linalg.solve(curve, given.T @ (chances - wanted) + PENALTY * weights)
        fitted.append(weights)
    return np.array(fitted, np.float32)


def main() -> None:
    for name, files in BY_NAME.items():
        encoder, turns = Encoder(locate(None, files), files), list(sample(name))
        rows = np.array([vector(encoder, turn) for turn in turns])
        np.save(WEIGHTS / f"{name}-tone.npy", fit(rows, turns))


if __name__ == "__main__":
    main()
