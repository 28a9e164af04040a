"""Tells a plan that matters from an everyday one, by the examples that it is nearest in meaning."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from teddy.dreaming.embedded_writer import lexicon
from teddy.models.encoder import Encoder
from teddy.models.vectors import Floats, unit

NEIGHBOURS = 5
MARGIN = 0.03
"""By how much the notable examples must be nearer. A plan that is like neither sort is everyday."""


def is_notable(encoder: Encoder, plan: str) -> bool:
    meaning = _meaning(encoder, plan)
    nearness = {
        sort: np.sort(examples @ meaning)[-NEIGHBOURS:].mean()
        for sort, examples in _examples(encoder).items()
    }
    return bool(nearness["notable"] - nearness["everyday"] > MARGIN)


@cache
def _examples(encoder: Encoder) -> dict[str, Floats]:
    listed = tomllib.loads(files(lexicon).joinpath("examples.toml").read_text(encoding="utf-8"))
    return {
        sort: np.stack([_meaning(encoder, plan) for plan in plans.splitlines()])
        for sort, plans in listed.items()
    }


def _meaning(encoder: Encoder, text: str) -> Floats:
    return unit(encoder.read(text).layers[-1])
