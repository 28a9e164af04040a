"""The `poll` channel: taking a message is its one send."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from teddy.operations import control, outbox
from teddy.operations.validation import validate
from tests.support.outreach import more_news, outcome, with_news
from tests.support.web import client, issue

TAKE = "/v1/profiles/default/outbox/take"


@pytest.fixture
def waiting(world):
    """The id of a run whose message waits for the bot."""
    with_news(world, channel={"kind": "poll"}, cooldown=0, daily_limit=100, quiet_hours=None)
    run_id = world.dream().run_id
    world.clock.advance("5m")
    world.sweep()
    assert outcome(world, run_id) == ("pending", "awaiting_send")
    return run_id


def test_the_bot_takes_a_message_once_and_its_mirror_confirms_it(world, waiting):
    api = client(world, issue(world, "ingest").token)

    (letter,) = api.post(TAKE, json={"wait": 30}).json()["items"]

    assert letter.keys() == {"run_id", "profile", "route", "session", "text"}
    assert api.post(TAKE, json={"wait": 0.01}).json() == {"items": []}
    assert outcome(world, waiting) == ("pending", "delivery_confirmation_pending")
    world.mirror(letter)
    world.settle()
    assert outcome(world, waiting) == ("delivered", "delivered")
    assert validate(world.runtime).findings == []


def test_of_ten_pollers_one_gets_each_message_across_restarts(world, waiting):
    start = Barrier(10)

    def poll(_):
        start.wait()
        return outbox.take(world.runtime, "default")

    for _ in range(3):
        with ThreadPoolExecutor(10) as pollers:
            (letter,) = [each for taken in pollers.map(poll, range(10)) for each in taken]
        world.restart()
        world.sweep()
        assert (letter.run_id, outbox.take(world.runtime, "default")) == (waiting, [])
        world.mirror(letter.model_dump())
        world.settle()
        more_news(world)
        waiting = world.dream().run_id


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (lambda world: control.pause(world.runtime, "default"), "paused"),
        (lambda world: world.clock.advance("3h"), "delivery_failed"),
    ],
)
def test_a_message_that_may_no_longer_go_is_not_given_out(world, waiting, event, reason):
    event(world)

    assert outbox.take(world.runtime, "default") == []
    assert outcome(world, waiting)[1] == reason


def test_another_channels_message_and_another_scope_are_refused(world):
    with_news(world)

    assert "not poll" in client(world).post(TAKE).json()["detail"]
    assert client(world, issue(world, "scene").token).post(TAKE).status_code == 403
    assert client(world).post(TAKE, json={"wait": 61}).status_code == 422
