"""Token budgets."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from teddy.ambient import claim_sources
from teddy.contracts.runs import Job
from teddy.memory.reading.tables import reading_turns
from teddy.models import tokens
from teddy.operations import preview, runs, spending, status
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support.outreach import with_news
from tests.support.servers import eventually
from tests.support.stand_ins import Reply, draft
from tests.support.web import browser, client, words

A_CALL = 4_096
"""The most that one may cost, by default."""


@pytest.fixture(autouse=True)
def each_call_costs_a_thousand(world):
    usual = world.model.respond

    def respond(request):
        usage = {"usage": {"prompt_tokens": 900, "completion_tokens": 100}}
        return Reply(body=json.dumps(json.loads(usual(request).body) | usage).encode())

    world.model.respond = respond


def present(world):
    return status.profile_status(world.runtime, "default")


def test_a_spent_budget_is_its_own_silence_and_loses_no_source(world):
    world.restart(memory_reader="endpoint")
    world.configure(daily_tokens=A_CALL + 1_500)
    with_news(world)
    for _ in range(2):
        world.sweep()
        world.clock.advance("10m")
    world.talk(user="The dial sticks too.")
    world.clock.advance("1h")
    world.sweep()

    assert (world.dream().category, len(world.model.requests)) == ("suppressed", 2)
    now = present(world)
    for job in (now.ambient, now.memory, now.dreaming):
        assert job.last_run.reason == "budget_spent"
    assert (now.ambient.waiting.reason, now.ambient.waiting.until.hour) == ("budget_spent", 0)
    said = words(browser(world).get("/profiles/default"))
    assert "Today Memory 1 1,000 Today Ambient 1 1,000" in said

    world.clock.advance_to("00:00:01")
    for _ in range(2):
        world.sweep()
        world.clock.advance("10m")
    assert "dial sticks" in str(world.model.packets[-1])
    assert "dial sticks" in str(world.model.readings[-1])
    by_day = client(world).get("/v1/profiles/default/spending").json()["items"]
    assert [each["calls"] for each in by_day] == [1] * 4


def test_a_profile_cannot_raise_its_budget_past_the_installations(world):
    world.restart(profile_daily_tokens=0)
    world.configure(daily_tokens=10**6)
    with_news(world)
    assert world.dream().reason == "budget_spent"
    assert preview.preview(world.runtime, "default").failure == "budget_spent"
    assert (spending.show(world.runtime, "default").daily_tokens, world.model.requests) == (0, [])


def test_the_embedded_writer_needs_no_budget(world):
    world.restart(daily_tokens=0)
    with_news(world, writer="embedded")
    assert world.dream().reason == "model_silent"


def test_workers_that_start_at_once_cannot_overdraw_the_installations_budget(world):
    world.restart(daily_tokens=3 * A_CALL)
    for number in range(8):
        world.configure(name := f"p{number}")
        world.talk(profile=name)
    world.settle(without=[Service.PROPOSAL])
    together = threading.Barrier(8)

    def work(_):
        together.wait()
        return claim_sources.start(world.runtime, 1).results

    with ThreadPoolExecutor(8) as workers:
        started = sum(map(len, workers.map(work, range(8))))
    assert started + len(claim_sources.start(world.runtime, 8).results) == 3


def test_a_large_history_waits_for_the_owners_word_with_its_price(world):
    world.restart(memory_reader="endpoint", ask_above_tokens=3_000)
    world.talk(40)
    world.sweep()
    memory = present(world).memory
    assert (memory.waiting.reason, world.model.readings) == ("awaiting_consent", [])
    assert validate(world.runtime).findings == []
    said = words(browser(world).get("/profiles/default"))
    assert (
        "Read now starts it. Exchanges still to be read: 40. "
        f"That takes about {memory.unread_tokens:,} tokens." in said
    )

    runs.run(world.runtime, "default", Job.MEMORY)
    world.settle()
    asked = [json.loads(each.body) for each in world.model.requests if b"reading_id" in each.body]
    used = sum(tokens.count(message["content"]) for each in asked for message in each["messages"])
    assert 0.5 < memory.unread_tokens / used < 2
    assert present(world).memory.unread_tokens == 0

    world.talk(40)
    world.settle()
    assert present(world).memory.waiting.reason == "awaiting_consent"


def test_previews_keep_to_the_concurrency_setting_and_are_counted(world):
    world.restart(model_concurrency=2)
    with_news(world)
    go_on, web = threading.Event(), client(world)
    world.model.dream = lambda brief: go_on.wait() and draft(brief)

    with ThreadPoolExecutor(6) as pool:
        asked = [pool.submit(web.post, "/v1/profiles/default/preview") for _ in range(6)]
        try:
            eventually(lambda: sum(each.done() for each in asked) == 4)
        finally:
            go_on.set()
    replies = [each.result() for each in asked]
    assert sorted(each.status_code for each in replies) == [200] * 2 + [429] * 4
    assert [use.calls for use in spending.show(world.runtime, "default").items] == [2]


def test_raising_a_spent_budget_frees_the_jobs_at_once(world):
    world.restart(memory_reader="endpoint")
    world.configure(daily_tokens=0)
    world.talk()
    world.sweep()
    world.configure(daily_tokens=10**7)
    world.clock.advance("20m")
    world.sweep()
    assert (len(world.model.packets), len(world.model.readings)) == (1, 1)


def test_an_answer_that_cannot_be_read_is_still_counted(world):
    world.model.respond = lambda _: Reply(body=b'{"choices": [{"message": null}]}')
    world.talk()
    world.sweep()
    (use,) = spending.show(world.runtime, "default").items
    assert use.prompt_tokens > 100


def test_an_error_that_quotes_the_owners_words_about_credit_stops_nobody_else(world):
    def respond(request):
        said = str(request.json["messages"])
        if "insufficient_quota" in said:
            return Reply(400, said.encode())
        return Reply(body=b'{"choices": [{"message": {"content": "OK"}}]}')

    world.model.respond = respond
    world.talk(user="I got insufficient_quota from my provider.")
    world.sweep()
    assert present(world).ambient.last_run.fault == "model_refused_request"


def test_a_stalled_reading_is_found_although_the_owner_was_once_asked(world):
    world.restart(memory_reader="endpoint", ask_above_tokens=3_000)
    world.talk(40)
    world.sweep()
    world.clock.advance("1m")
    runs.run(world.runtime, "default", Job.MEMORY)
    world.settle()
    world.talk()
    world.execute(reading_turns.update().values(due_at=None))
    assert [each.problem for each in validate(world.runtime).findings] == ["reading_stalled"]
