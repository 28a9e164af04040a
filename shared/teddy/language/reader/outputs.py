"""The scores that the network gives each token. A span's or a pair's are the mean of its tokens'.

Trained weights depend on this order.
"""

from itertools import accumulate

import numpy as np

from teddy.contracts.statements import Lasting, Link, Relation, Request, Sort
from teddy.models.vectors import Floats

_ATTRIBUTES = {
    "identity": "name age origin language other",
    "people": "partner family friend",
    "pets": "pet",
    "home": "place dwelling household",
    "work": "job colleague schedule project tools",
    "study": "course",
    "health": "condition allergy medicine habit body pregnancy doctor",
    "food": "diet taste",
    "money": "income debt bill savings",
    "things": "vehicle phone computer other",
    "interests": "sport hobby taste",
    "plans": "goal",
    "style": "format tone language code",
    "other": "note",
    "request": " ".join(Request),
    "event": " ".join(Sort),
}

CLASSES: dict[str, tuple[str, ...]] = {
    # Of a token.
    "span": ("outside", "first", "inside"),
    "word": ("plain", "person's name", "event's name"),
    # Of a statement.
    "attribute": tuple(f"{t}.{each}" for t, all in _ATTRIBUTES.items() for each in all.split()),
    "about": tuple(Relation),
    "needs": ("nothing", "question", "earlier words"),
    "lasts": tuple(Lasting),
    "change": ("none", Link.REPLACES, Link.ENDS, Link.MOVES, Link.CANCELS, Link.OUTCOME),
    # Of a pair.
    "link": ("none", "same", "outdates", "outcome", "forgets"),
}
_ENDS = dict(zip(CLASSES, accumulate(map(len, CLASSES.values())), strict=True))
COLUMNS = {name: slice(end - len(CLASSES[name]), end) for name, end in _ENDS.items()}
WIDTH = max(_ENDS.values())


def chances(scores: Floats, output: str) -> Floats:
    """The probability of each class, for one row of scores or for each of many."""
    own = scores[..., COLUMNS[output]]
    odds: Floats = np.exp(own - own.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def by_class(scores: Floats, output: str) -> dict[str, float]:
    return dict(zip(CLASSES[output], chances(scores, output).tolist(), strict=True))


def likeliest(scores: Floats, output: str) -> str:
    return CLASSES[output][int(scores[COLUMNS[output]].argmax())]
