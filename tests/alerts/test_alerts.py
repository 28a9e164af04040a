"""Alerts, through real Apprise to a loopback server."""

import pytest

from teddy.alerts import watch
from teddy.errors import TeddyError
from teddy.queues import Service
from tests.support import outcomes
from tests.support.stand_ins import Reply, StandIn

SECRET = "The radio still hums."


class Phone(StandIn):
    takes_get = True

    @property
    def alerts(self):
        return [each.json["message"] for each in self.requests if each.method == "POST"]

    @property
    def pings(self):
        return sum(each.path == "/ping" for each in self.requests)


@pytest.fixture
def phone(world):
    with Phone() as server:
        address = f"127.0.0.1:{server.port}"
        world.restart(alert_url=f"json://{address}/", ping_url=f"http://{address}/ping")
        yield server


def watches(world):
    """As two web processes would."""
    return [watch.Watch(world.runtime, watch.sender(world.runtime.settings)) for _ in range(2)]


def live(world, looking, minutes, *services):
    for _ in range(minutes // 10):
        world.clock.advance("10m")
        world.sweep(*services)
        for each in looking:
            each.look()


def test_a_lasting_incident_sends_one_alert_with_its_cure_and_one_at_its_end(world, phone):
    world.model.respond, looking = lambda _: Reply(401), watches(world)
    world.talk(user=SECRET)
    live(world, looking, 20)
    assert phone.alerts == []
    live(world, looking, 60)
    assert phone.alerts == [
        "The chat model refuses the key. Correct TEDDY_MODEL_API_KEY. Teddy keeps trying."
    ]

    del world.model.respond
    live(world, looking, 60)
    assert phone.alerts[1:] == ["This is no longer so: The chat model refuses the key."]


def test_many_profiles_with_a_failing_channel_are_one_alert(world, phone):
    for name in "abcde":
        outcomes.failed(world, name)
    live(world, watches(world), 40)
    (alert,) = phone.alerts
    assert alert.startswith("The channel refused the message. (profiles a, b, c and more)")


def test_an_unconfirmed_message_and_a_spent_budget_are_told_without_text(world, phone):
    outcomes.timed_out(world, "anna")
    world.configure(daily_tokens=0)
    world.talk(user=SECRET)
    live(world, watches(world), 40)
    assert [each[:24] for each in phone.alerts] == [
        "The day's tokens for the",
        "The message may have arr",
    ]
    assert "radio" not in str(phone.alerts)


def test_a_service_that_comes_and_goes_makes_no_storm(world, phone):
    looking, others = watches(world), [each for each in Service if each is not Service.DELIVERY]
    for _ in range(4):
        live(world, looking, 40, *others)
        live(world, looking, 40)
    assert len(phone.alerts) == 2
    assert phone.alerts[0].startswith("Teddy's delivery service")


def test_the_switch_is_pinged_only_while_teddy_works(world, phone):
    looking = watches(world)[:1]
    live(world, looking, 20)
    live(world, looking, 30, Service.STATUS)
    assert phone.pings == 2
    assert [each[:32] for each in phone.alerts] == ["Teddy's scheduler service is not"]


def test_an_alert_that_could_not_be_sent_is_tried_again(world, phone):
    phone.respond, looking = lambda _: Reply(503), watches(world)[:1]
    live(world, looking, 30, Service.STATUS)
    del phone.respond
    live(world, looking, 30, Service.STATUS)
    assert len(phone.alerts) == 2  # The first was refused.


def test_an_address_that_apprise_cannot_use_is_refused_at_the_start(world):
    world.restart(alert_url="nowhere://secret")
    with pytest.raises(TeddyError, match="TEDDY_ALERT_URL: Apprise cannot use it"):
        watch.start(world.runtime)


def test_an_alert_that_is_reported_as_failed_but_arrives_makes_no_storm(world, phone):
    phone.respond = lambda _: Reply(503)
    live(world, watches(world)[:1], 300, Service.STATUS)
    assert len(phone.alerts) == 3
