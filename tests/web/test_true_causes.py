"""What the pages say is wrong, in the words that a person sees."""

import html
import re
import shlex

import pytest
from markupsafe import Markup
from typer.testing import CliRunner

from teddy.contracts.access import ADMIN, Grant, Scope
from teddy.contracts.runs import Job
from teddy.operations import control, runs
from teddy.queues import Service
from teddy.runs.rules import descriptions
from teddy_cli.main import app
from teddy_web.dashboard import wording
from teddy_web.dashboard.advice import advice
from tests.support import outcomes
from tests.support.outreach import more_news, with_news
from tests.support.stand_ins import Reply
from tests.support.web import browser, words

HERE = "/profiles/default"
MEANINGS = [
    *descriptions.REASONS.values(),
    *descriptions.WAITS.values(),
    *descriptions.FAULTS.values(),
]
ONLOOKER = Grant(frozenset({Scope.STATUS}), "anna")
OF_THE_DESIGN = re.compile(r"mirror|pointer|handoff|receipt|ledger|batch|claim|packet|slot")


def seen(markup):
    return html.unescape(re.sub(r"</?(code|a|button)\b[^<>]*>", "", markup))


@pytest.mark.parametrize("visitor", [ADMIN, ONLOOKER])
def test_every_reason_and_piece_of_advice_is_plain_words_with_no_markup_as_letters(visitor):
    shown = [wording.sentence(each.sentence) for each in MEANINGS]
    shown += [advice(each.advice, visitor, "anna") for each in MEANINGS if each.advice]
    shown += map(wording.sentence, descriptions.STEPS.values())

    assert all(isinstance(each, Markup) for each in shown)
    assert not [each for each in map(seen, shown) if re.search(r"[<>`]|&\w+;", each)]
    assert not [each for each in map(seen, shown) if OF_THE_DESIGN.search(each)]


def test_every_command_that_a_page_advises_works_as_it_is_shown():
    shown = " ".join(advice(each.advice, ONLOOKER, "anna") for each in MEANINGS if each.advice)
    commands = {html.unescape(each) for each in re.findall("<code>([^<]*teddy [^<]*)", shown)}

    assert "teddy resume --profile anna" in commands  # With no path of the server's.
    assert "</code> (ask whoever runs Teddy)" in shown
    for command in commands:
        arguments = shlex.split(command.rpartition("teddy ")[2])
        assert CliRunner().invoke(app, [*arguments, "--help"]).exit_code == 0, command


def test_advice_has_a_button_for_whoever_may_press_it():
    text = descriptions.WAITS["all_paused"].advice
    owner = Grant(frozenset({Scope.CONTROL}), "anna")
    assert 'formaction="/fleet/resume">Resume all</button>' in advice(text, ADMIN, "anna")
    assert "teddy resume --all</code>" in advice(text, owner, "anna")


@pytest.mark.parametrize("path", [HERE, "/fleet"])
def test_a_stopped_scheduler_alone_is_blamed(world, path):
    world.sweep()
    world.clock.advance("10m")
    said = words(browser(world).get(path))
    assert re.findall(r"Teddy's (\w+) service is not working", said) == ["scheduler"]
    assert "The history is behind" not in said
    assert said.count("waits for the scheduler") == (5 if path == "/fleet" else 0)


@pytest.mark.parametrize("path", [HERE, "/fleet"])
def test_a_stopped_proposal_service_is_named_as_soon_as_a_run_waits_for_it(world, path):
    world.sweep()
    world.talk()
    world.settle(without=[Service.PROPOSAL])
    assert "not working" not in words(browser(world).get(path))
    world.clock.advance("20s")
    assert "Teddy's proposal service is not working" in words(browser(world).get(path))
    world.sweep()
    assert "not working" not in words(browser(world).get(path))


def test_a_refused_key_is_named_on_the_profile_and_on_its_run(world):
    world.model.respond = lambda _: Reply(401)
    world.talk()
    world.sweep()
    run_id = runs.run(world.runtime, "default", Job.AMBIENT)
    for path in (HERE, f"{HERE}/runs/{run_id}", "/fleet"):
        said = words(browser(world).get(path))
        assert "refuses the key" in said
        assert said.count("at the latest") <= 1


@pytest.mark.parametrize("path", [HERE, "/fleet"])
def test_a_writer_that_gives_rubbish_is_named_until_it_is_mended(world, path):
    with_news(world)
    world.model.dream = lambda _: "Hm."
    run_id, web = world.dream().run_id, browser(world)
    trouble = f"Dreaming, today {world.now:%H:%M}: The model's answer was of no use"
    assert trouble in words(page := web.get(path))
    assert f'/runs/{run_id}">See the run' in page.text

    del world.model.dream
    more_news(world, then="3h")
    world.dream()
    assert trouble not in words(web.get(path))


@pytest.mark.parametrize("path", [HERE, "/fleet"])
def test_a_webhook_that_answers_500_is_named(world, path):
    with_news(world)
    world.receiver.respond = lambda _: Reply(500)
    world.dream()
    assert "The channel answered with an error or not at all" in words(browser(world).get(path))


def test_ambients_exhausted_retries_come_with_their_cause_and_run(world):
    world.model.respond = lambda _: Reply(400)
    world.talk()
    for _ in range(4):
        world.sweep()
        world.clock.advance("1h")
    said = words(browser(world).get("/fleet"))
    assert re.search(
        "Ambient, today .* Three runs failed .* refused the request. See the run", said
    )
    assert "Needs attention 1 in all" in said


def test_every_profile_in_trouble_is_listed_and_a_mended_one_leaves(world):
    names = [f"p{number:02}" for number in range(27)]
    world.receiver.respond = lambda _: Reply(400)
    for name in names:
        world.enable_dreaming(name)
        world.talk(profile=name)
        runs.test_channel(world.runtime, name)
    world.settle()
    del world.receiver.respond
    web = browser(world)
    pages = [web.get("/fleet"), web.get("/fleet?trouble=2")]
    assert "Needs attention 27 in all" in words(pages[0])
    assert sorted(re.findall(r"<strong>(p\d\d)<", "".join(each.text for each in pages))) == names
    assert words(web.get("/fleet/runs?category=failed")).count("The channel refused") == 27

    world.clock.advance("1m")
    world.configure("p03", dreaming={"channel": {"confirm": "ack"}})
    web.post("/profiles/p03/channel/test")
    world.settle()
    assert "Needs attention 26 in all" in words(web.get("/fleet"))


@pytest.mark.parametrize(
    ("decision", "outcome"),
    [("assume_sent", "Counted as sent"), ("assume_not_sent", "Counted as not sent")],
)
def test_a_decision_shows_as_the_owners_with_the_whole_timeline(world, decision, outcome):
    run_id, web = outcomes.pending(world), browser(world)
    for _ in range(2):
        reply = web.post(f"{HERE}/resolve", data={"decision": decision, "run_id": run_id})
        assert reply.status_code == 303
    said = words(web.get(f"{HERE}/runs/{run_id}"))
    assert outcome in said
    assert re.search("A send began.*Your decision was recorded", said)
    assert "Failed" not in said


def test_a_message_that_never_left_can_only_be_withdrawn_and_hides_no_pause(world):
    with_news(world)
    run_id, web = world.dream(without=[Service.DELIVERY]).run_id, browser(world)
    control.pause(world.runtime, "default")
    said = words(web.get(HERE))
    assert ("Do not send it" in said, "It arrived" in said) == (True, False)
    assert "Dreaming is paused. Resume lifts the pause." in said

    assert {web.post(f"{HERE}/runs/{run_id}/cancel").status_code for _ in range(2)} == {303}
    assert "Cancelled The run was cancelled." in words(web.get(f"{HERE}/runs/{run_id}"))


def test_a_silent_run_says_when_teddy_looks_again(world):
    run_id = outcomes.suppressed(world)
    world.enable_dreaming(schedule="0 14 * * *")
    said = words(browser(world).get(f"{HERE}/runs/{run_id}"))
    assert "What to do: Nothing. Teddy looks again today 14:00." in said


def test_a_fallback_scene_is_named_until_a_real_one_follows(world):
    outcomes.fallback(world)
    assert "Ambient, today 12:00: The model's answer was of no use" in words(
        browser(world).get("/fleet")
    )
    world.clock.advance("10m")
    outcomes.published(world)
    assert "No profile needs attention." in words(browser(world).get("/fleet"))


def test_try_again_now_does_not_wait_for_the_backoff(world):
    with_news(world)
    world.model.respond = lambda _: Reply(body=b"<html>")
    assert [world.dream().category for _ in range(2)] == ["failed"] * 2
    del world.model.respond
    web = browser(world)
    (action,) = re.findall(r'formaction="([^"]+dreaming[^"]+)">Try again now', web.get(HERE).text)
    web.post(action)
    world.settle()
    assert len(world.receiver.letters) == 1


def test_a_rehearsal_names_what_is_wrong_with_the_model(world):
    with_news(world)
    world.model.respond = lambda _: Reply(402)
    said = words(browser(world).post(f"{HERE}/start", data={"form": "rehearsal"}))
    assert "The chat model's account is out of credit. Add credit" in said


def test_a_channels_trouble_leaves_with_the_channel(world):
    outcomes.failed(world, "default")
    web = browser(world)
    assert "Send a test message" in words(web.get("/fleet"))
    world.configure(dreaming={"channel": None})
    assert "Send a test message" not in words(web.get("/fleet"))


@pytest.mark.parametrize("page", ["start", "lore"])
def test_with_memory_off_no_page_promises_that_it_will_read(world, page):
    world.talk()
    assert "to read. Memory is off" in words(browser(world).get(f"{HERE}/{page}"))
