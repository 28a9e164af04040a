"""Chooses the earlier statements that each is compared with, whatever the order of arrival."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from teddy.memory.rules.statement import Moment
from teddy.models import vectors

NEAR, MOST = 0.35, 4
"""A statement is compared with so many earlier ones, of those whose vectors are this alike."""

Pair = tuple[int, int]
"""The ids of an earlier and a later statement."""


class Point(NamedTuple):
    moment: Moment
    gist: str
    id: int
    vector: bytes


def changes(points: Sequence[Point], new_ids: Collection[int]) -> tuple[set[Pair], set[Pair]]:
    """The pairs to compare now that these have come, and those that they have crowded out."""
    points = sorted(points)
    # Whole numbers, so that a sum does not depend on how many rows are multiplied at once.
    rows = np.frombuffer(b"".join(each.vector for each in points), np.int8)
    rows = rows.reshape(len(points), vectors.SIZE)[:, 1:].astype(np.float32)
    lengths = np.sqrt((rows * rows).sum(axis=1)) + 1e-9
    new = np.array([each.id in new_ids for each in points])

    def alike(at: int) -> vectors.Floats:
        cosines: vectors.Floats = rows @ rows[at] / (lengths * lengths[at])
        return cosines

    affected = new.copy()
    for at in np.flatnonzero(new).tolist():
        affected[at:] |= alike(at)[at:] > NEAR
    wanted, had = set[Pair](), set[Pair]()
    for at in np.flatnonzero(affected).tolist():
        cosines = alike(at)[:at]
        near = np.flatnonzero(cosines > NEAR)[::-1]
        ranked = near[np.argsort(-cosines[near], kind="stable")]
        wanted |= set(_nearest(points, ranked.tolist(), points[at]))
        if not new[at]:
            had |= set(_nearest(points, ranked[~new[ranked]].tolist(), points[at]))
    return wanted - had, had - wanted


def _nearest(points: Sequence[Point], ranked: Sequence[int], later: Point) -> Iterator[Pair]:
    """One of each wording."""
    wordings = {later.gist}
    for earlier in (points[at] for at in ranked):
        if earlier.gist not in wordings:
            wordings.add(earlier.gist)
            yield earlier.id, later.id
            if len(wordings) > MOST:
                return
