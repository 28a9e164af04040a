"""Decides a scene's five categories."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import numpy as np

from teddy.contracts.scene import Activity, Focus, Location, Mode, Momentum
from teddy.language.scene import evidence
from teddy.language.scene.evidence import Exchange
from teddy.language.scene.heads import Weights
from teddy.models.vectors import Floats, unit

Fields = Mapping[str, type[StrEnum]]

SUBJECT: Fields = {"location": Location, "focus": Focus}
MANNER: Fields = {"activity": Activity, "mode": Mode, "momentum": Momentum}
FIELDS: Fields = {**SUBJECT, **MANNER}

_SMALL_TALK: Mapping[str, StrEnum] = {
    "location": Location.DEN,
    "focus": Focus.GENERAL,
    "activity": Activity.CHATTING,
    "mode": Mode.CALM,
    "momentum": Momentum.STEADY,
}
_FOCUSES_AT = {
    Location.DEN: (Focus.GENERAL, Focus.LEISURE),
    Location.WORKSHOP: (Focus.TECHNOLOGY, Focus.HOME, Focus.LEISURE),
    Location.KITCHEN: (Focus.HOME, Focus.HEALTH),
    Location.GARDEN: (Focus.HOME, Focus.LEISURE),
    Location.LIBRARY: (Focus.KNOWLEDGE, Focus.LEISURE),
    Location.ROAD: (Focus.LEISURE, Focus.GENERAL, Focus.PEOPLE),
    Location.OFFICE: (Focus.MONEY, Focus.PEOPLE),
    Location.STUDIO: (Focus.LEISURE,),
    Location.GYM: (Focus.HEALTH,),
    Location.PORCH: (Focus.PEOPLE, Focus.HEALTH),
}
_GLOSSARY_SHARE = 0.4
_LEGIBLE = 0.2
"""The share of word stems that training must have seen. Below it, any answer would be a guess."""
_CLEAR = 0.65
"""The score at which a lone exchange counts as having a focus of its own."""


def categories(exchanges: Sequence[Exchange], weights: Weights) -> dict[str, StrEnum]:
    if not _legible(exchanges, weights):
        return dict(_SMALL_TALK)
    location, focus, _ = _subject(exchanges, weights)
    scores = _by_field(MANNER, weights.manner.scores(evidence.of_manner(exchanges)))
    manner = {name: list(values)[scores[name].argmax()] for name, values in MANNER.items()}
    return {"location": location, "focus": focus, **manner}


def focuses(exchanges: Sequence[Exchange], weights: Weights) -> set[Focus]:
    """The focuses that the exchanges clearly have, each read alone."""
    subjects = (_subject([one], weights) for one in exchanges if _legible([one], weights))
    return {focus for _, focus, score in subjects if score >= _CLEAR}


def _legible(exchanges: Sequence[Exchange], weights: Weights) -> bool:
    subject = evidence.of_subject(exchanges)
    known, _ = weights.subject.of_words(subject)
    return len(known) > _LEGIBLE * len(subject.words)


def _subject(exchanges: Sequence[Exchange], weights: Weights) -> tuple[Location, Focus, float]:
    """The best location and focus that make sense together, and their mean score."""
    head = _by_field(SUBJECT, weights.subject.scores(evidence.of_subject(exchanges)))
    glossary = _by_field(SUBJECT, weights.glossary.scores(exchanges))
    score: dict[StrEnum, float] = {}
    for name, values in SUBJECT.items():
        joined = head[name] + _GLOSSARY_SHARE * unit(glossary[name] - glossary[name].mean())
        score.update(zip(values, joined.tolist(), strict=True))
    pairs = (
        (location, focus, (score[location] + score[focus]) / 2)
        for location, fitting in _FOCUSES_AT.items()
        for focus in fitting
    )
    return max(pairs, key=lambda pair: pair[2])


def _by_field(fields: Fields, scores: Floats) -> dict[str, Floats]:
    edges = np.cumsum([len(values) for values in fields.values()])
    return dict(zip(fields, np.split(scores, edges[:-1]), strict=True))
