import itertools

import pytest

from teddy.queues import Service
from tests.machine import damage, verdict
from tests.machine.machine import FLAWS, REPLIES, Machine
from tests.machine.search import search


@pytest.fixture
def new_machine(new_world):
    return lambda: Machine(new_world())


@pytest.mark.slow
def test_invariants_hold_whatever_happens(new_machine):
    search(new_machine, examples=12)


def story(machine):
    """From a first word to a scene and a delivered letter, as steps that take a crash point."""
    yield lambda crash: machine.talk("default", crash=crash)
    yield lambda crash: machine.sweep(Service.SCHEDULER, crash)
    yield lambda crash: machine.sweep(Service.PROPOSAL, crash)
    yield lambda crash: machine.answer(0, "right", crash=crash)
    yield lambda crash: machine.sweep(Service.HEARTBEAT, crash)
    yield lambda crash: machine.begin_run("default", "dreaming", crash)
    yield lambda crash: machine.answer(0, "right", crash=crash)
    yield lambda crash: machine.send("ok", crash)
    yield lambda crash: machine.mirror(0, "none", crash)
    yield lambda crash: machine.sweep(Service.STATUS, crash)


@pytest.mark.slow
def test_crash_before_or_after_any_commit_of_a_whole_cycle_breaks_no_invariant(new_machine):
    for doomed in range(len(list(story(None)))):
        for point in itertools.count():
            machine = new_machine()
            for place, step in enumerate(story(machine)):
                step(point if place == doomed else None)
            if not machine.crashes.count:
                assert point >= 2, "the step committed nothing"
                break
            verdict.every_run_ends_or_names_its_exit(machine)


@pytest.mark.parametrize("reply", REPLIES)
def test_no_reply_of_the_receiver_gets_a_message_sent_twice(new_machine, reply):
    machine = new_machine()
    for name in ("default", "acknowledging"):
        machine.write_a_letter(name, reply, flaw=None, crash=None)
    machine.teardown()


@pytest.mark.parametrize("flaw", FLAWS)
def test_only_a_flawless_mirror_confirms(new_machine, flaw):
    machine = new_machine()
    machine.write_a_letter("default", "ok", flaw, crash=None)
    machine.teardown()


@pytest.mark.parametrize("how", damage.OF_AN_EXECUTION)
def test_no_damage_during_a_model_call_silences_a_profile_for_ever(new_machine, how):
    machine = new_machine()
    machine.damage_a_handoff("default", "asked", how)
    machine.answer(0, "right")
    machine.teardown()


@pytest.mark.parametrize("how", damage.OF_A_HANDOFF)
def test_no_damage_to_a_handoff_silences_a_profile_for_ever(new_machine, how):
    machine = new_machine()
    machine.damage_a_handoff("default", "delivered", how)
    machine.damage_a_handoff("second", "sent", how)
    machine.damage_a_handoff("acknowledging", "waiting", how)
    machine.teardown()


def test_a_run_that_damage_stops_at_the_gate_leaves_the_exit_open(new_machine):
    machine = new_machine()
    machine.damage_a_handoff("default", "sent", "receipts altered")
    machine.begin_run("default", "dreaming")
    machine.teardown()


@pytest.mark.parametrize("how", damage.OF_A_BATCH)
def test_no_damage_to_a_batch_stops_the_scenes_for_ever(new_machine, how):
    machine = new_machine()
    machine.damage_a_batch("default", answered=True, how=how)
    machine.damage_a_batch("second", answered=False, how=how)
    machine.answer(0, "right")
    machine.teardown()
