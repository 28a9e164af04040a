from datetime import UTC, datetime, timedelta

import pytest

from teddy.contracts.ambient import Source
from teddy.contracts.scene import Focus
from teddy.language.scene.metrics import measure

NOW = datetime.now(UTC)


def source(minutes_ago=0, user="hi"):
    completed_at = NOW - timedelta(minutes=minutes_ago)
    return Source(id="s", completed_at=completed_at, user=user, assistant="Long answer. " * 100)


@pytest.mark.parametrize(
    ("ages", "energy"), [([900], 1), ([600, 31, 30, 0], 2), ([6, 5, 4, 3, 2, 1, 0], 5)]
)
def test_energy_counts_the_exchanges_in_the_half_hour_up_to_the_newest(ages, energy):
    assert measure([source(age) for age in ages], set()).energy == energy


@pytest.mark.parametrize(
    ("lengths", "depth"), [([19], 0), ([20], 1), ([10, 230], 3), ([699], 4), ([2000], 5)]
)
def test_depth_follows_how_much_the_owner_writes(lengths, depth):
    assert measure([source(user="x" * length) for length in lengths], set()).depth == depth


@pytest.mark.parametrize(
    ("focuses", "variety"),
    [({Focus.GENERAL}, 0), ({Focus.GENERAL, Focus.HOME, Focus.MONEY}, 2), (set(Focus), 5)],
)
def test_variety_counts_the_focuses_other_than_small_talk(focuses, variety):
    assert measure([source()], focuses).variety == variety
