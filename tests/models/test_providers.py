"""Every job that calls a model, against a stand-in for each provider."""

import json
from datetime import timedelta

import pytest

from teddy.operations import spending, status
from teddy_cli.doctor.models import probes
from tests.support import providers
from tests.support.outreach import with_news
from tests.support.providers import KEY, PROVIDERS, error
from tests.support.stand_ins import Reply

TROUBLES = {
    "out_of_credit": "is out of credit",
    "overloaded": "is failing or overloaded",
    "rate_limited": "has asked Teddy to slow down",
    "unknown_model": "knows no such model",
}


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def model(request):
    with getattr(request, "param", providers.LlamaCpp)() as provider:
        yield provider


@pytest.fixture
def world(world):
    world.restart(model_api_key=KEY, memory_reader="endpoint")
    return world


def doctor(world):
    return {check.name: check for check in probes(world.runtime.settings, timedelta(minutes=1))}


def outage(world):
    outages = status.profile_status(world.runtime, "default").outages
    return next((each.meaning for each in outages if each.part == "model"), None)


@pytest.mark.parametrize("model", PROVIDERS, indirect=True)
def test_every_job_gets_its_answer_under_a_schema(world, model):
    with_news(world)
    world.sweep()

    assert world.dream().reason == "delivery_confirmation_pending"
    assert [run.reason for run in world.items("ambient")] == ["imported"]
    assert [run.reason for run in world.items("memory")] == ["sources_read"]
    assert [each["response_format"]["type"] for each in model.answered] == ["json_schema"] * 3
    used = spending.show(world.runtime, "default").items
    assert {use.job: use.reply_tokens for use in used} == {
        "ambient": 40,
        "memory": 40,
        "dreaming": 40,
    }
    checks = doctor(world)
    assert {check.result for check in checks.values()} == {"ok"}
    assert checks["ambient model"].detail.endswith(f"it takes {model.format}")


@pytest.mark.parametrize(
    "model", [each for each in PROVIDERS if each is not providers.Ollama], indirect=True
)
def test_a_wrong_key_is_named_with_its_cure(world, model):
    world.restart(model_api_key="a wrong one")
    world.talk()
    world.sweep()

    assert outage(world) == "The chat model refuses the key."
    assert doctor(world)["dreaming model"].fix == "Correct TEDDY_MODEL_API_KEY."


@pytest.mark.parametrize(
    ("model", "trouble"),
    [(each, name) for each in PROVIDERS for name in TROUBLES if hasattr(each, name)],
    indirect=["model"],
)
def test_a_trouble_of_everyones_is_one_outage_that_costs_the_profile_nothing(world, model, trouble):
    world.restart(memory_reader="off")
    model.trouble = trouble
    world.talk()
    for _ in range(8):
        world.sweep()
        assert TROUBLES[trouble] in outage(world)
        world.clock.advance("1m")
    assert TROUBLES[trouble] in doctor(world)["ambient model"].detail
    assert [run.fault for run in world.items("ambient")] == ["model_unavailable", None]

    model.trouble = None
    world.clock.advance("5m")
    world.sweep()
    assert (outage(world), world.scene().kind) == (None, "proposal")


@pytest.mark.parametrize("model", [providers.Azure], indirect=True)
def test_nothing_is_asked_before_the_time_that_the_server_names(world, model):
    model.trouble = "rate_limited"
    with_news(world)
    assert world.dream().reason == "model_unavailable"
    model.trouble, asked = None, len(model.requests)

    world.clock.advance("80s")
    world.sweep()
    assert len(model.requests) == asked
    world.clock.advance("11s")
    world.sweep()
    assert len(world.receiver.letters) == 1


def test_a_short_wait_is_sat_out_within_the_call(world, model):
    waits = [error(429, "Slow down", {"retry-after": "0"})] * 2
    model.refusal = lambda *_: waits and waits.pop()
    with_news(world)
    assert (world.dream().category, waits) == ("pending", [])


@pytest.mark.parametrize(
    ("refused", "taken"),
    [({"json_schema"}, "JSON of any shape"), ({"json_schema", "json_object"}, "no format")],
)
def test_a_server_without_schemas_gets_json_and_then_nothing(world, model, refused, taken):
    def refusal(asked, _):
        kind = asked.get("response_format", {}).get("type")
        return kind in refused and error(400, "This response_format type is unavailable")

    model.refusal = refusal
    assert f"keeps the contract; it takes {taken}" in doctor(world)["ambient model"].detail
    assert "280 characters" in model.answered[0]["messages"][0]["content"]


@pytest.mark.parametrize("model", [providers.Ollama], indirect=True)
@pytest.mark.parametrize("kept", [4_096, 2_050])
def test_a_draft_from_a_prompt_that_was_cut_is_never_sent(world, model, kept):
    world.restart(model_context_tokens=32_000, memory_reader="off")
    model.kept = kept
    with_news(world)
    world.talk(10, user="The radio hums and the dial sticks. " * 30, assistant="Try this. " * 100)
    world.clock.advance("1h")

    run = world.dream()

    assert (run.fault, world.receiver.letters) == ("model_prompt_cut", [])
    assert "OLLAMA_CONTEXT_LENGTH" in status.explain(world.runtime, None, run.run_id).advice


@pytest.mark.parametrize("model", [providers.Ollama], indirect=True)
def test_by_default_no_prompt_outgrows_ollamas_context(world, model):
    with_news(world)
    world.talk(10, user="The radio hums and the dial sticks. " * 100, assistant="Try this. " * 390)
    world.clock.advance("1h")
    world.sweep()
    assert (world.scene().kind, world.dream().category) == ("proposal", "pending")


def test_a_prompt_that_has_such_a_size_by_chance_is_not_taken_for_cut(world, model):
    counts = iter([2_048, 2_080])
    model.count = lambda _: next(counts)
    with_news(world)
    assert world.dream().category == "pending"


def test_a_reply_that_reached_its_limit_names_the_limit_and_is_paid_for(world, model):
    choice = {"message": {"content": '{"run_id": "1'}, "finish_reason": "length"}
    usage = {"prompt_tokens": 900, "completion_tokens": 77}
    model.refusal = lambda *_: Reply(
        body=json.dumps({"choices": [choice], "usage": usage}).encode()
    )
    with_news(world)

    explained = status.explain(world.runtime, None, world.dream().run_id)

    assert "TEDDY_MODEL_REPLY_TOKENS" in explained.advice
    assert [use.reply_tokens for use in spending.show(world.runtime, "default").items] == [77]
