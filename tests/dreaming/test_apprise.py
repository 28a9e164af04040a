"""Real Apprise, sending to services that are played on loopback."""

import asyncio
import json

import pytest

from teddy.contracts.channels import AppriseChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.errors import TeddyError
from teddy_delivery.channels import apprise
from tests.support.outreach import pointer, with_news
from tests.support.stand_ins import HANG_UP, Reply


def send(receiver, url="json://{}/hook", text="Hello.", timeout=60):
    channel = AppriseChannel(kind="apprise", url=url.format(f"127.0.0.1:{receiver.port}"))
    return asyncio.run(apprise.send(channel, Letter("run-1", "default", None, text), timeout))


def test_a_message_arrives_and_is_sent_but_never_delivered(world):
    url = f"ntfy://127.0.0.1:{world.receiver.port}/owner?mode=private"
    with_news(world, channel={"kind": "apprise", "url": url})
    item = world.dream()
    (letter,) = world.receiver.letters
    assert letter["topic"] == "owner"
    assert letter["message"].startswith("Did the radio come back to life?")
    assert (item.category, pointer(world).pending) == ("sent", False)


@pytest.mark.parametrize(
    ("reply", "attempt"),
    [
        (Reply(429, headers={"retry-after": "0"}), Attempt.BUSY),
        (Reply(403), Attempt.DENIED),
        (Reply(307, headers={"location": "/again"}), Attempt.REJECTED),
        (Reply(500), Attempt.UNKNOWN),
        (HANG_UP, Attempt.UNKNOWN),
    ],
)
def test_it_tries_once_whatever_the_url_asks_and_says_what_it_knows(receiver, reply, attempt):
    receiver.respond = lambda _: reply
    assert send(receiver, "json://{}/hook?retry=3&wait=0&optional=yes") is attempt
    assert len(receiver.requests) == 1


def test_a_refused_connection_is_certainly_not_sent(receiver):
    receiver.stop()
    assert send(receiver) is Attempt.NOT_SENT


def test_the_deadline_is_total_however_the_reply_trickles(receiver):
    receiver.respond = lambda _: Reply(
        body=(b" " for _ in iter(lambda: receiver.closing.wait(0.05), True))
    )
    assert send(receiver, timeout=1) is Attempt.UNKNOWN


def test_text_pings_nobody_and_is_not_read_as_markup(receiver):
    text = "@everyone <!channel> *now* [here](http://127.0.0.1/) :smile:"
    assert send(receiver, "mmost://{}/token", text) is Attempt.ACCEPTED
    posted = json.loads(receiver.requests[0].body)["text"]
    for live in ("@everyone", "<!channel", " *now*", "[here]("):
        assert live not in posted
    assert posted.replace("\\", "").replace("\u200b", "") == text


def test_a_url_that_apprise_cannot_use_is_refused_without_being_quoted(world):
    with pytest.raises(TeddyError, match="Apprise cannot use it") as refusal:
        world.enable_dreaming(channel={"kind": "apprise", "url": "nosuch://hunter2"})
    assert "hunter2" not in str(refusal.value)
