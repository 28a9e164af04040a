"""What one token, or somebody with none, can take from everyone else."""

import json
import socket
from contextlib import ExitStack

import pytest

from teddy.conversations.tables import sources
from teddy_web import connections, limits
from tests.support.web import bearer, browser, client, issue, served
from tests.support.world import exchanges, message

HERE = "/v1/profiles/default"


def post(web, messages):
    return web.post(f"{HERE}/messages", json={"messages": messages})


def test_past_its_rate_a_token_gets_429_and_no_other_does(world, seconds):
    world.restart(requests_per_minute=3)
    rude = client(world, issue(world, "scene").token)

    replies = [rude.get(f"{HERE}/scene") for _ in range(4)]

    assert [each.status_code for each in replies] == [200, 200, 200, 429]
    assert replies[-1].headers["retry-after"] == "20"
    assert "3 requests a minute" in replies[-1].json()["detail"]
    for other in (issue(world, "scene").token, "admin-token"):
        assert rude.get(f"{HERE}/scene", headers=bearer(other)).status_code == 200
    seconds[0] += 20
    assert rude.get(f"{HERE}/scene").status_code == 200


def test_a_login_is_no_way_around_the_rate(world):
    world.restart(requests_per_minute=2)
    web = browser(world, issue(world, "lore").token)
    assert [web.get("/profiles/default/lore").status_code for _ in range(3)] == [200, 200, 429]


def test_past_its_quota_a_profile_takes_only_mirrors_until_there_is_room(world):
    world.restart(profile_quota_mb=1, keep_text="30d")
    web, long = client(world), {"user": "a" * 3_000, "assistant": "b" * 3_000}
    assert post(web, exchanges(200, world.now, **long)).status_code == 200

    refused = post(web, exchanges(1, world.now))
    assert (refused.status_code, len(world.rows(sources))) == (409, 200)
    assert "quota of 1 MB" in refused.json()["detail"]
    assert web.post(f"{HERE}/lore", json={"text": "I keep bees."}).status_code == 409
    assert post(web, [message("delivery", "Hello.", world.now)]).status_code == 200
    world.configure("neighbour")
    assert world.talk(profile="neighbour").sources_added == 1

    world.clock.advance("31d")
    world.sweep()
    world.sweep()
    assert post(web, exchanges(1, world.now)).status_code == 200


def test_a_body_of_countless_keys_is_refused_unparsed(world):
    body = json.dumps({"messages": [], **{f"k{number}": 0 for number in range(300_000)}})
    reply = client(world).post(
        f"{HERE}/messages", content=body, headers={"Content-Type": "application/json"}
    )
    assert reply.json() == {"detail": "a request's JSON has at most 20,000 values"}


def test_the_largest_honest_request_is_taken(world):
    messages = [
        each | {"position": n}
        for n, each in enumerate(exchanges(500, world.now, user='"a, b" ' * 99))
    ]
    assert post(client(world), messages).json()["sources_added"] == 500


@pytest.fixture
def connect(world, monkeypatch):
    monkeypatch.setattr(connections, "HEAD_SECONDS", 0.5)
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.5)
    with served(world), ExitStack() as sockets:

        def sending(opening):
            address = ("127.0.0.1", world.runtime.settings.port)
            connection = sockets.enter_context(socket.create_connection(address, timeout=60))
            connection.sendall(opening.encode())
            return sockets.enter_context(connection.makefile("rb"))

        yield sending


def upload(token):
    head = f"Host: teddy\r\nAuthorization: Bearer {token}\r\nContent-Length: 4000000"
    return f"POST {HERE}/messages HTTP/1.1\r\n{head}\r\n\r\n" + "[1,"


def test_the_token_is_checked_before_the_body_has_come(connect):
    assert connect(upload("wrong")).read().startswith(b"HTTP/1.1 401")


@pytest.mark.parametrize(
    ("opening", "answer"),
    [("", b""), ("GET /healthz HTTP/1.1\r\nHo", b""), (upload("admin-token"), b"HTTP/1.1 408")],
)
def test_a_stalled_connection_is_closed(connect, opening, answer):
    assert connect(opening).read()[:12] == answer
