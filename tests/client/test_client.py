"""Both clients, against the real API behind a line that drops answers."""

import asyncio
import inspect
import subprocess
import sys

import pytest

from teddy.client import AsyncClient, Client, Refused, Unreachable, calls
from teddy.conversations.tables import mirrors, sources
from tests.support.stand_ins import HANG_UP, Reply, StandIn
from tests.support.web import client, issue


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def line(world, monkeypatch):
    """Each request reaches Teddy. `faults` then stand in for the next answers."""
    monkeypatch.setattr(calls, "_LONGEST_PAUSE", 0)
    monkeypatch.setattr(calls, "REST", 0)
    api = client(world, token=None)

    def relay(request):
        reply = api.post(request.path, content=request.body, headers=request.headers)
        return server.faults.pop(0) if server.faults else Reply(reply.status_code, reply.content)

    with StandIn() as server:
        server.respond, server.faults = relay, []
        yield server


@pytest.fixture
def done():
    """Gives the result of either kind of call."""
    with asyncio.Runner() as runner:

        async def awaited(call):
            return await call

        yield lambda call: runner.run(awaited(call)) if inspect.isawaitable(call) else call


@pytest.fixture(params=[Client, AsyncClient])
def teddy(request, world, line, done):
    token = issue(world, "ingest", "scene", "lore", "recall").token
    made = request.param(f"http://127.0.0.1:{line.port}", token)
    yield made
    done(made.close())


def test_it_loads_nothing_of_the_services():
    heavy = {"celery", "sqlalchemy", "onnxruntime", "numpy", "fastapi"}
    script = f"import sys, teddy.client; print({heavy} & sys.modules.keys())"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_turn_counts_once_however_often_it_is_tried(teddy, world, line, done):
    line.faults = [HANG_UP, Reply(503), Reply(429, headers={"retry-after": "1"})]

    done(teddy.post_turn("The radio hums.", "Check the capacitor."))
    world.settle()

    assert (len(line.requests), len(world.rows(sources))) == (4, 1)
    assert "location=workshop" in done(teddy.context("And the radio?"))
    assert [each.text for each in done(teddy.recall("radio")).lore] == ["Is mending an old radio."]


def test_an_outage_gives_no_context_and_a_refusal_its_cause(teddy, line, done):
    with pytest.raises(Refused, match="the text is blank"):
        done(teddy.post_turn(" ", "Hello?"))
    assert len(line.requests) == 1
    line.stop()

    assert done(teddy.context("Hello")) is None
    with pytest.raises(Unreachable):
        done(teddy.recall("radio"))


def test_the_loop_outlasts_an_outage_and_mirrors_each_message_once(teddy, world, line, done):
    world.enable_dreaming(channel={"kind": "poll"})
    done(teddy.post_turn("The radio hums.", "Check it.", at=world.now))
    world.clock.advance("1h")
    run_id = world.dream().run_id
    messages = teddy.outbox()
    step = anext if isinstance(teddy, AsyncClient) else next

    assert done(step(messages)).run_id == run_id
    line.faults = [HANG_UP] * 7
    relay = line.respond
    line.respond = lambda r: relay(r) if r.path.endswith("/messages") else Reply(401)
    with pytest.raises(Refused):
        done(step(messages))

    assert len(world.rows(mirrors)) == 1
