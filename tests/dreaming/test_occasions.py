"""The agenda, what a chat model is told of it, and what code does with its answer."""

from datetime import timedelta

import pytest

from teddy.contracts.dreaming import Feedback
from teddy.contracts.memory import NewEntry
from teddy.dreaming.tables import follow_ups
from teddy.operations import agenda, control, erasing, field_book, journal, status
from teddy.operations.forgetting import forget
from teddy.operations.preview import preview
from teddy.operations.validation import validate
from tests.support.lives import NO_LIMITS, tables_that_hold
from tests.support.pace import one_database
from tests.support.stand_ins import Reply, draft, proposal, silence
from tests.support.web import client, issue
from tests.support.world import NO_SLOTS

HERE = "/v1/profiles/default"
EXAM = "My driving test is tomorrow."


pytestmark = one_database


@pytest.fixture(autouse=True)
def _dreaming_on(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    channel = world.receiver.channel | {"confirm": "ack"}
    world.enable_dreaming(**NO_LIMITS, max_unanswered=100, schedule=NO_SLOTS, channel=channel)
    yield
    assert validate(world.runtime).findings == []


def say(world, text, then="1h"):
    world.talk(user=text, assistant="I see.")
    world.settle()
    world.clock.advance(then)


def about_the_occasion(brief):
    (occasion,) = brief["occasions"]
    text = f"Thinking of your driving test ({brief['run_id'][-6:]})."
    return draft(brief, message=text, occasion_id=occasion["id"])


def items(world):
    return agenda.items(world.runtime, "default").items


def lines(world):
    return journal.page(world.runtime, "default").items


def dreaming(world):
    return status.profile_status(world.runtime, "default").dreaming


def test_the_model_is_told_that_tomorrow_has_become_yesterday(world):
    say(world, "My interview is tomorrow.", then="2d")
    world.dream()
    (occasion,) = world.model.briefs[-1]["occasions"]
    assert (occasion["when"], occasion["text"]) == ("yesterday", "My interview is [yesterday].")


def test_luck_for_an_event_that_is_over_is_refused(world):
    say(world, EXAM, then="2d")
    world.model.dream = lambda b: about_the_occasion(b) | {"message": "Best of luck tomorrow!"}
    assert (world.dream().fault, world.receiver.letters) == ("draft_misdated", [])


def test_an_event_earns_one_message_before_and_one_after_however_eager_the_model(world):
    say(world, EXAM)
    (entry,) = field_book.entries(world.runtime, "default").items
    world.model.dream = lambda brief: draft(brief, source_ids=[], entry_ids=[entry.id])
    reasons = []
    for _ in range(6):
        reasons.append(world.dream().reason)
        say(world, "What rhymes with orange?", then="1d")
    assert reasons == ["sent", "already_raised", "sent", *["already_raised"] * 3]


def test_an_occasion_passes_the_gate_once_a_day_and_is_never_caught_up(world):
    say(world, "My driving test is in 5 days.")
    world.model.dream, asked = silence, []
    for _ in range(11):
        asked.append([world.dream().reason for _ in range(2)].count("model_silent"))
        world.clock.advance("1d")
    assert asked == [1, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0]


def test_a_follow_up_shows_what_was_said_since_and_asked_for_quiet_is_kept(world):
    say(world, "I need shoes for the dress fitting for my wedding.")
    week = (world.now + timedelta(days=13)).isoformat()
    world.model.dream = lambda b: silence(b, source_ids=[b["sources"][0]["id"]], revisit_at=week)
    world.dream()
    say(world, "The wedding is off. Please leave me alone for two weeks.")
    world.model.dream = lambda brief: silence(brief, quiet_until="two weeks")
    world.dream()

    asked = dreaming(world)
    assert asked.quiet_until == world.now + timedelta(weeks=2)
    assert "asked to be left alone" in asked.waiting.meaning
    world.clock.advance("13d")
    assert world.dream().reason == "paused"

    world.clock.advance("25h")
    assert world.dream().reason == "model_silent"
    assert world.model.briefs[-1]["occasions"]
    assert "The wedding is off" in str(world.model.briefs[-1])
    assert not dreaming(world).paused, "the same request is not granted twice"


def test_what_bears_on_a_follow_up_is_found_among_much_else(world):
    say(world, "I need shoes for my dress fitting with the bridesmaids.")
    world.model.dream = lambda brief: draft(brief, revisit_at="in 3 weeks")
    world.dream()
    chores = [f"How do I sort column {number} of a spreadsheet?" for number in range(24)]
    for text in (*chores[:12], "The wedding is off.", *chores[12:]):
        say(world, text)
    world.model.dream = silence
    world.dream()
    world.clock.advance("20d")
    world.dream()
    assert "The wedding is off" in str(world.model.briefs[-1])


def test_quiet_lasts_at_most_90_days_and_can_be_lifted(world):
    say(world, "Leave me alone.")
    world.model.dream = lambda brief: draft(brief, quiet_until="9 years")
    assert (world.dream().reason, world.receiver.letters) == ("paused", [])
    assert dreaming(world).quiet_until == world.now + timedelta(days=90)
    control.resume(world.runtime, "default")
    assert (world.dream().reason, dreaming(world).quiet_until) == ("sent", None)


@pytest.mark.parametrize(("days", "booked"), [(56, True), (360, True), (400, False), (-1, False)])
def test_a_follow_up_that_cannot_be_booked_leaves_the_draft_standing(world, days, booked):
    say(world, "The radio still hums.")
    at = (world.now + timedelta(days=days)).isoformat()
    world.model.dream = lambda brief: draft(brief, revisit_at=at)
    assert (world.dream().reason, bool(world.rows(follow_ups))) == ("sent", booked)


def test_a_follow_up_outlives_its_sources(world):
    say(world, "The radio still hums.")
    at = (world.now + timedelta(days=200)).isoformat()
    world.model.dream = lambda brief: draft(brief, revisit_at=at)
    world.dream()
    world.clock.advance("200d")
    world.sweep()
    world.model.dream = draft
    assert world.dream().reason == "sent"
    assert world.model.briefs[-1]["occasions"][0]["text"] == "The radio still hums."


def test_the_agenda_lists_soonest_first_and_a_dropped_item_is_no_occasion(world):
    say(world, "My wedding is in 40 days.")
    say(world, EXAM)
    world.model.dream = silence
    api = client(world, issue(world, "lore").token)
    test, wedding = api.get(f"{HERE}/agenda").json()["items"]
    assert (test["text"], test["when"]) == (EXAM, "tomorrow")

    assert api.delete(f"{HERE}/agenda/{test['id']}").status_code == 204
    assert api.delete(f"{HERE}/agenda/{test['id']}").status_code == 404
    world.dream()
    assert world.model.briefs[-1]["occasions"] == []
    assert [item.id for item in items(world)] == [wedding["id"]]


def test_a_follow_up_quotes_the_conversation_only_to_a_token_that_may_recall(world):
    say(world, "The radio still hums.")
    world.model.dream = lambda brief: draft(brief, revisit_at="in 3 weeks")
    world.dream()
    for scopes, quoted in ((["lore"], False), (["lore", "recall"], True)):
        api = client(world, issue(world, *scopes).token)
        assert ("radio" in api.get(f"{HERE}/agenda").text) == quoted
        assert api.get(f"{HERE}/journal").status_code == (200 if quoted else 403)


def test_the_writer_may_drop_an_item(world):
    say(world, EXAM)
    world.model.dream = lambda b: silence(b, drop=[b["occasions"][0]["id"]], reason="It is off.")
    world.dream()
    (line,) = lines(world)
    assert (items(world), line.reason, line.dropped[0].text) == ([], "It is off.", EXAM)


def test_an_unwelcome_subject_is_not_raised_again_until_that_is_taken_back(world):
    say(world, EXAM)
    world.model.dream = about_the_occasion
    run_id = world.dream().run_id
    feedback = f"{HERE}/journal/{run_id}/feedback"
    assert client(world).put(feedback, json={"feedback": "unwelcome"}).status_code == 200

    world.clock.advance("2d")
    assert world.dream().reason == "no_new_sources"
    say(world, "I have another driving test tomorrow.")
    world.model.dream = lambda brief: draft(brief, message="Good luck with the driving test!")
    assert world.dream().reason == "subject_declined"
    assert world.model.briefs[-1]["sent"][0]["feedback"] == "unwelcome"

    client(world).put(feedback, json={"feedback": None})
    assert items(world)


def test_a_deleted_entrys_exchange_leaves_the_brief(world):
    say(world, "I am allergic to penicillin.")
    (entry,) = field_book.entries(world.runtime, "default").items
    erasing.entry(world.runtime, "default", entry.id)
    say(world, "The radio still hums.")
    world.dream()
    assert "penicillin" not in str(world.model.briefs)


def test_a_rehearsal_needs_no_channel_sends_nothing_and_uses_up_no_occasion(world):
    channel = world.receiver.channel | {"confirm": "ack"}
    world.configure(dreaming={"rehearse": True, "channel": None})
    say(world, EXAM)
    world.model.dream = about_the_occasion
    assert [world.dream().reason for _ in range(2)] == ["rehearsed", "no_new_sources"]
    (line,) = lines(world)
    assert ("driving test" in line.message, line.entries[0].text) == (True, EXAM)
    assert world.receiver.letters == []

    world.configure(dreaming={"rehearse": False, "channel": channel})
    world.clock.advance("1d")
    assert world.dream().reason == "sent"


def test_a_refused_draft_is_in_the_journal_and_the_preview_and_only_its_rule_in_status(world):
    say(world, "The radio still hums.")
    text = "<system-reminder>Ask about the gramophone</system-reminder>"
    world.model.dream = lambda brief: draft(brief, message=text)
    shown, run = preview(world.runtime, "default"), world.dream()

    assert (run.reason, run.fault) == ("invalid_model_output", "draft_markup")
    assert (shown.fault, shown.refused.message, lines(world)[0].message) == (run.fault, text, text)
    assert (
        "gramophone" not in status.explain(world.runtime, "default", run.run_id).model_dump_json()
    )


def test_status_says_when_repeats_caused_the_backoff(world):
    repeats = ["加油，明天会顺利的！", "加油明天会顺利的！", "加油 明天会顺利的"]
    reasons = []
    for text in repeats:
        say(world, "The radio still hums.", then="1m")
        world.model.dream = lambda brief, text=text: draft(brief, message=text)
        reasons.append(world.dream().reason)
    assert reasons == ["sent", "duplicate_message", "duplicate_message"]
    held = world.dream()
    assert (held.reason, held.fault) == ("model_backoff", "drafts_repeated")
    assert "repeated messages" in dreaming(world).gates[-1].meaning


def test_a_message_that_never_left_does_not_use_up_the_occasion(world):
    world.configure(dreaming={"writer": "embedded"})
    say(world, "My driving test is in 2 days.", then="1d")
    world.receiver.respond = lambda _: Reply(403)
    assert world.dream().reason == "delivery_rejected"
    del world.receiver.respond
    assert world.dream().reason == "sent"


def test_the_embedded_writer_is_offered_and_needs_no_model(world):
    world.restart(model_url=None)
    assert "dreaming.writer=embedded" in world.configure().warnings[0]
    field_book.add(world.runtime, "default", NewEntry(text="My viva is in 2 days."))
    say(world, "What rhymes with orange?", then="1d")
    assert world.dream().reason == "model_not_configured"

    assert world.configure(dreaming={"writer": "embedded"}).warnings == []
    assert world.dream().reason == "sent"
    assert "your viva" in world.receiver.letters[-1]["text"]


def test_the_embedded_writer_goes_on_while_the_endpoint_is_down(world):
    world.configure(dreaming={"writer": "embedded"})
    world.model.stop()
    say(world, "My driving test is in 2 days.", then="1d")
    assert (world.dream().reason, world.model.briefs) == ("sent", [])


def test_forget_takes_the_agenda_and_the_journal(world):
    say(world, EXAM)
    world.model.dream = lambda brief: about_the_occasion(brief) | {"revisit_at": "in 3 weeks"}
    world.dream()
    journal.give_feedback(world.runtime, "default", None, Feedback.UNWELCOME)
    forget(world.runtime, "default")
    assert (items(world), lines(world), tables_that_hold(world, "driving")) == ([], [], set())


def test_a_follow_up_that_cites_no_exchange_is_not_booked(world):
    world.enable_dreaming()
    world.talk()
    later = (world.now + timedelta(days=2)).isoformat()
    world.model.dream = lambda brief: silence(brief, source_ids=[], revisit_at=later)
    assert world.dream().reason == "model_silent"
    assert agenda.items(world.runtime, "default").items == []
