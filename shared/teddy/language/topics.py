"""Which topic of the field book a search names, by meaning."""

from functools import lru_cache
from typing import TYPE_CHECKING

from teddy.contracts.statements import Topic
from teddy.models import vectors

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

_ALSO_CALLED = {
    Topic.PEOPLE: ("family", "relatives", "friends"),
    Topic.PETS: ("animals",),
    Topic.HOME: ("house", "housing"),
    Topic.WORK: ("job", "career"),
    Topic.STUDY: ("education", "school"),
    Topic.HEALTH: ("medical", "illness"),
    Topic.FOOD: ("diet", "eating"),
    Topic.MONEY: ("finances",),
    Topic.THINGS: ("belongings",),
    Topic.INTERESTS: ("hobbies",),
}
_SAME_WORD = 0.7


def named_by(encoder: "Encoder", query: bytes) -> list[Topic]:
    """`query` is a vector."""
    near = {t: vectors.similarities(query, names).max() for t, names in _names(encoder).items()}
    return [topic for topic, similarity in near.items() if similarity > _SAME_WORD]


@lru_cache(maxsize=2)
def _names(encoder: "Encoder") -> dict[Topic, list[bytes]]:
    return {t: [encoder.vector(name) for name in (t, *_ALSO_CALLED.get(t, ()))] for t in Topic}
