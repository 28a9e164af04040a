"""Filling the index, and finding sources in it."""

import pytest

from teddy.memory.index import indexing, search
from teddy.models import encoders
from teddy.profiles import profiles


@pytest.fixture
def encoder(world):
    return encoders.for_memory(world.runtime.settings, fetch=True)


def index(world, encoder=None):
    while indexing.step(world.db, encoder):
        pass


def found(world, query, encoder=None, profile="default", **options):
    with world.db.read() as tx:
        vector = encoder and encoder.vector(query)
        best = search.sources(tx, profiles.get(tx, profile), query, vector, 10, **options)
    return [source.user for source in best]


def test_a_source_is_found_by_its_words_or_its_meaning(world, encoder):
    said = ["We planted tomatoes.", "Our puppy chews shoes.", "我下周去成都出差"]
    for each in said:
        world.talk(user=each, assistant="I see.", session=each)
    index(world, encoder)
    assert found(world, "planting a tomato") == [said[0]]
    assert found(world, "成都") == [said[2]]
    assert found(world, "dog", encoder)[0] == said[1]
