"""The endpoint client against a real HTTP server that behaves as servers are known to."""

import asyncio
import itertools
import json
import os
from datetime import UTC, datetime

import pytest

from teddy.ambient import prompt as ambient_prompt
from teddy.ambient.rules.proposals import read_proposal
from teddy.contracts.ambient import Packet, Source
from teddy.models.chat import CallFailed
from teddy.models.endpoint import Endpoint
from teddy.settings import Settings
from tests.support.stand_ins import HANG_UP, Reply, completion

SOURCES = tuple(
    Source(id=str(id), completed_at=datetime.now(UTC), user=user, assistant=assistant)
    for id, user, assistant in [
        (7, "My tomatoes have yellow leaves.", "They may have had too much water."),
        (8, "Should I repot them?", "Only if the roots fill the pot."),
    ]
)
PACKET = Packet(execution_id="run-1", sources=SOURCES)


def ask(url, times=1, **settings):
    async def asking():
        async with Endpoint(Settings(model_url=url, **settings)) as endpoint:
            return [await endpoint.ask(ambient_prompt.chat(PACKET, 20_000)) for _ in range(times)]

    return asyncio.run(asking())[-1]


def fault_of(model, **settings):
    with pytest.raises(CallFailed) as failure:
        ask(model.url, **settings)
    return failure.value.fault


def test_the_request_carries_the_packet_the_schema_the_key_and_a_limit(model):
    assert read_proposal(ask(model.url, model="small", model_api_key="key"), PACKET)

    (request,) = model.requests
    assert (request.path, request.headers["authorization"]) == (
        "/v1/chat/completions",
        "Bearer key",
    )
    assert (request.json["model"], request.json["max_tokens"]) == ("small", 4_096)
    assert request.json["response_format"]["type"] == "json_schema"
    assert request.json["messages"][-1]["role"] == "user"
    assert model.packets == [PACKET.model_dump(mode="json")]


@pytest.mark.parametrize(
    ("parameter", "complaint", "forms"),
    [
        ("response_format", "This response_format type is unavailable", 3),
        ("max_tokens", "Unsupported parameter. Use 'max_completion_tokens' instead.", 1),
    ],
)
def test_a_refused_parameter_is_left_out_from_then_on(model, parameter, complaint, forms):
    refusal, usual = (
        Reply(400, json.dumps({"error": {"message": complaint}}).encode()),
        model.respond,
    )
    model.respond = lambda request: refusal if parameter in request.json else usual(request)

    assert read_proposal(ask(model.url, times=2), PACKET)
    assert [parameter in request.json for request in model.requests] == [True] * forms + [False] * 2


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply(500), "model_error"),
        (Reply(400, b'{"error": "the context is full"}'), "model_refused_request"),
        (Reply(307, headers={"location": "/elsewhere"}), "model_error"),
        (Reply(body=b"<html>"), "model_error"),
        (Reply(body=b'{"choices": []}'), "model_error"),
        (Reply(body=b"[" * 100_000), "model_error"),
        (Reply(401), "model_unavailable"),
        (Reply(429), "model_error"),
        (HANG_UP, "model_error"),
        (Reply(body=itertools.repeat(b" " * 65_536, 64)), "model_reply_too_long"),
        (Reply(500, itertools.repeat(b" " * 65_536, 64)), "model_reply_too_long"),
    ],
)
def test_a_failed_call_is_not_repeated(model, reply, fault):
    model.propose = lambda _: reply

    assert fault_of(model) == fault
    assert len(model.packets) == 1


def test_the_deadline_is_a_total_that_trickling_bytes_do_not_extend(model):
    def trickle():
        while not model.closing.wait(0.05):
            yield b" "

    model.propose = lambda _: Reply(body=trickle())

    assert fault_of(model, model_timeout=0.5) == "model_timeout"


@pytest.mark.parametrize(
    ("content", "answer"), [("", "reasoned"), (None, "reasoned"), ("said", "said")]
)
def test_reasoning_content_counts_only_beside_an_empty_content(model, content, answer):
    model.propose = lambda _: completion(content, reasoning_content="reasoned")

    assert ask(model.url) == answer


# An endpoint is something a developer names, so this test exists only when one is named.
if REAL_URL := os.environ.get("TEDDY_TEST_MODEL_URL"):

    def test_a_real_server_keeps_the_contract():
        named = {
            name: os.environ.get(f"TEDDY_TEST_{name.upper()}")
            for name in ("model", "model_api_key")
        }
        answer = ask(REAL_URL, **{name: value for name, value in named.items() if value})

        assert read_proposal(answer, PACKET), answer


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"max_tokens": 9}, "Use 'max_completion_tokens' instead."),
        ({"response_format": {"type": "text"}}, "This response_format type is unavailable"),
    ],
)
def test_a_refused_parameter_of_the_operators_own_ends_the_call(model, body, complaint):
    model.respond = lambda _: Reply(400, json.dumps({"error": {"message": complaint}}).encode())
    assert fault_of(model, model_body=body) == "model_refused_request"
    assert len(model.requests) <= 4
