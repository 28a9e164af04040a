"""What a profile waits for, what a run went through, and who needs attention."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from teddy.agents import troubles
from teddy.contracts.feeds import Trouble
from teddy.contracts.runs import Fault, Reason, Waiting
from teddy.contracts.status import Step
from teddy.errors import NotFound
from teddy.integrations.hermes import AGENT
from teddy.operations import control, status
from teddy.queues import Service
from teddy.runs.rules import descriptions
from teddy.runs.tables import executions
from tests.support import batches, outcomes
from tests.support.outreach import more_news


def present(world):
    return status.profile_status(world.runtime, "default")


def attention(world):
    return {(each.profile, each.reason) for each in status.fleet(world.runtime).attention}


def test_every_word_has_its_sentence():
    assert descriptions.REASONS.keys() == set(Reason)
    of_feeds = [troubles.behind(AGENT), *map(AGENT.explain, Trouble)]
    of_feeds += [troubles.explain(AGENT, trouble) for trouble in Trouble]
    assert descriptions.WAITS.keys() | {wait.reason for wait in of_feeds} == set(Waiting)
    assert descriptions.FAULTS.keys() == set(Fault) - {Fault.UNKNOWN}
    assert descriptions.STEPS.keys() == set(Step)


def test_ambient_names_each_wait_and_its_end(world):
    assert present(world).ambient.waiting.reason == "no_new_sources"
    assert present(world).dreaming.waiting.reason == "off"

    world.talk(7)
    world.settle(without=[Service.PROPOSAL])
    assert present(world).ambient.waiting.reason == "queued"

    world.sweep()
    world.talk()
    ambient = present(world).ambient
    assert ambient.waiting.reason == "min_interval"
    assert ambient.waiting.until == world.now + timedelta(minutes=5)
    assert (ambient.sources_waiting, ambient.sources_passed_over) == (1, 2)
    assert ambient.last_run.category == "published"


def test_a_gate_is_in_the_way_only_if_it_outlasts_the_next_slot(world):
    world.enable_dreaming()
    more_news(world, then="1m")
    dreaming = present(world).dreaming
    assert [gate.reason for gate in dreaming.gates] == ["user_active"]
    assert (dreaming.waiting.reason, dreaming.waiting.until.hour) == ("next_slot", 14)

    until = control.pause(world.runtime, "default", timedelta(days=3))
    waiting = present(world).dreaming.waiting
    assert (waiting.reason, waiting.until) == ("paused", until)

    control.pause(world.runtime, None)
    waiting = present(world).dreaming.waiting
    assert (waiting.reason, waiting.until) == ("all_paused", None)
    assert "resume --all" in waiting.advice


def test_a_handoff_names_its_deadline_or_its_exit(world):
    run_id = outcomes.pending(world)
    waiting = present(world).dreaming.waiting
    assert (waiting.run_id, waiting.until) == (run_id, world.now + timedelta(hours=20))

    outcomes.unresolved(world, "damaged")
    waiting = status.profile_status(world.runtime, "damaged").dreaming.waiting
    assert (waiting.reason, waiting.until) == ("receipt_integrity_failure", None)
    assert waiting.resolvable


def test_a_timeline_holds_every_step(world):
    scene, letter = outcomes.published(world), outcomes.delivered(world)

    def steps(run_id):
        return " ".join(each.step for each in status.explain(world.runtime, None, run_id).timeline)

    assert steps(scene) == "queued started completed scene_published"
    assert steps(letter) == "queued started completed handed_off sending accepted delivered"


def test_a_run_is_explained_only_under_its_own_profile(world):
    run_id = outcomes.published(world, "other")
    with pytest.raises(NotFound):
        status.explain(world.runtime, "default", run_id)


def test_the_fleet_names_who_needs_attention_until_it_is_over(world):
    outcomes.delivered(world, "fine")
    outcomes.failed(world, "refused")
    outcomes.unresolved(world, "damaged")
    world.talk()
    run_id = batches.claim(world)["execution_id"]
    world.execute(update(executions).filter_by(id=run_id).values(state="astray"))
    world.sweep()

    assert attention(world) == {
        ("refused", "delivery_rejected"),
        ("damaged", "receipt_integrity_failure"),
        ("default", "ledger_uncertain"),
    }
    assert status.fleet(world.runtime).integrity_failures == 2

    for name in ("damaged", "default"):
        control.resolve(world.runtime, name)
    world.clock.advance("2d")
    world.sweep()
    assert attention(world) == set()
