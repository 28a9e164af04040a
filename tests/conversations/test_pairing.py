"""Messages with positions are paired by them, in whatever order they come."""

from itertools import permutations

import pytest

from teddy.conversations.tables import early_replies, sources
from tests.support.world import message

TALK = ["One?", "First.", "Two?", "Second."]


def post(world, places, session="chat"):
    for place in places:
        role = "user" if TALK[place].endswith("?") else "assistant"
        world.post(message(role, TALK[place], world.now, position=place, session=session))


def pairs(world):
    return [(row.user_text, row.assistant_text) for row in world.rows(sources)]


@pytest.mark.parametrize("order", [(1, 0, 2, 3), (1, 3, 2, 0), (3, 1, 0, 2), (2, 1, 0, 3)])
def test_a_reply_that_comes_before_its_question_waits_for_it(world, order):
    post(world, order)

    assert sorted(pairs(world)) == [("One?", "First."), ("Two?", "Second.")]
    assert world.rows(early_replies) == []


def test_one_request_is_paired_by_position_in_any_order(world):
    for number, order in enumerate(permutations(range(4))):
        roles, session = ("user", "assistant"), f"s{number}"
        world.post(
            *(message(roles[n % 2], TALK[n], world.now, position=n, session=session) for n in order)
        )

    assert set(pairs(world)) == {("One?", "First."), ("Two?", "Second.")}
    assert len(pairs(world)) == 48


def test_a_reply_to_nothing_answers_no_later_question(world):
    post(world, (1, 2, 3))

    assert pairs(world) == [("Two?", "Second.")]
