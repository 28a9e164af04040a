from secrets import token_hex

import pytest

from teddy.conversations import erasure
from teddy.dreaming.rules import sending
from teddy.memory import tellable
from teddy.operations import relay
from teddy.runs import spending
from tests.machine.owner import OwnersMachine
from tests.machine.search import search


@pytest.fixture
def new_machine(new_world):
    return lambda: OwnersMachine(new_world())


@pytest.mark.slow
def test_the_owners_rules_hold_whatever_happens(new_machine):
    search(new_machine, examples=6)


def test_each_event_of_a_week_is_written_about_before_and_after(new_machine):
    machine = new_machine()
    machine.announce("driving test")
    machine.announce("graduation")
    for _ in range(7):
        machine.live_a_day()
    assert list(machine.written.values()) == [1] * 4
    machine.forget()
    machine.teardown()


def delete_an_entry(machine):
    machine.say("I own a tortoise.")
    machine.delete(0)
    machine.deleted_words_stay_away_until_they_are_said_again()


def pause_while_a_message_waits(machine):
    machine.announce("driving test")
    machine.pass_time("1d")
    machine.dream()
    machine.pause(on=True)
    machine.poll()


def keep_an_entry_private(machine):
    machine.say("I own a tortoise.")
    machine.keep_private(0)
    machine.nothing_private_is_told()


def regenerate_an_answer(machine):
    machine.chat_in_an_app(times=2)
    machine.a_relayed_turn_is_recorded_once()


def test_a_correction_survives_a_rereading(new_machine):
    machine = new_machine()
    machine.say("I live in Ghent.")
    machine.correct(0)
    machine.read_again()
    machine.teardown()


@pytest.mark.parametrize(
    ("walk", "whose", "function", "broken", "complaint"),
    [
        (keep_an_entry_private, tellable, "among", lambda _, entries: list(entries), "private"),
        (regenerate_an_answer, relay, "digest", lambda _: token_hex(32), "recorded twice"),
    ],
)
def test_a_rule_that_is_broken_is_noticed(
    new_machine, monkeypatch, walk, whose, function, broken, complaint
):
    walk(new_machine())
    monkeypatch.setattr(whose, function, broken)
    with pytest.raises(AssertionError, match=complaint):
        walk(new_machine())


def talk_all_day(machine):
    for _ in range(10):
        machine.say("I live in Ghent.")
        machine.pass_time("31m")
    machine.the_budget_holds()


@pytest.mark.parametrize(
    ("walk", "whose", "function", "complaint"),
    [
        (delete_an_entry, erasure, "erase", "still there"),
        (pause_while_a_message_waits, sending, "objection", "sent during"),
        (talk_all_day, spending, "reserve", "overdrawn"),
    ],
)
def test_a_rule_that_is_taken_out_is_missed(
    new_machine, monkeypatch, walk, whose, function, complaint
):
    walk(new_machine())
    monkeypatch.setattr(whose, function, lambda *_, **__: None)
    with pytest.raises(AssertionError, match=complaint):
        walk(new_machine())
