"""The webhook on the wire."""

import asyncio
import itertools

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from teddy.contracts.channels import WebhookChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.contracts.receipts import Origin
from teddy_delivery.channels import webhook
from tests.support.stand_ins import SECRET, Receiver, Reply

TEXT = 'Grüße, "you" 🧸\r\nX-Injected: yes'
LETTER = Letter("run-1", "default", Origin(route="irc:me", session="chat", high_water=2), TEXT)


def send(receiver, timeout=60):
    return asyncio.run(webhook.send(WebhookChannel(**receiver.channel), LETTER, timeout))


def test_the_signature_verifies_with_the_reference_library(receiver):
    assert send(receiver) is Attempt.ACCEPTED
    (request,) = receiver.requests
    assert Webhook(SECRET).verify(request.body, request.headers)["text"] == TEXT
    assert request.headers["webhook-id"] == LETTER.run_id
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(request.body.replace(b"you", b"You"), request.headers)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(receiver, status):
    with Receiver() as elsewhere:
        receiver.respond = lambda _: Reply(status, headers={"location": elsewhere.url})
        assert send(receiver) is Attempt.REJECTED
    assert not elsewhere.requests


def test_a_reply_without_end_is_not_read(receiver):
    receiver.respond = lambda _: Reply(body=itertools.repeat(b"x" * 65_536))
    assert send(receiver) is Attempt.ACCEPTED


def test_the_deadline_is_total_however_the_reply_trickles(receiver):
    async def trickle(_, writer):
        writer.write(b"HTTP/1.1 200 OK\r\nx-slow: ")
        while not writer.is_closing():
            writer.write(b"x")
            await asyncio.sleep(0.02)

    async def attempt():
        async with await asyncio.start_server(trickle, "127.0.0.1", receiver.port):
            return await webhook.send(WebhookChannel(**receiver.channel), LETTER, 2)

    receiver.stop()
    assert asyncio.run(attempt()) is Attempt.UNKNOWN
