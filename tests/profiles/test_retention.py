import pytest
from sqlalchemy import delete, event, text

from teddy.ambient.tables import batches
from teddy.conversations.tables import mirrors, sources
from teddy.dreaming.tables import handoffs, pointers
from teddy.operations import control
from teddy.operations.validation import validate
from teddy.profiles import profiles
from teddy.runs.tables import executions, outputs, receipts
from teddy_scheduler import retention
from teddy_scheduler.retention import prune
from tests.support.lives import NO_LIMITS, claim_unsettled, hand_off_unsent, live_a_little
from tests.support.stand_ins import Reply
from tests.support.world import exchanges


@pytest.fixture(autouse=True)
def _with_a_term(world):
    world.restart(keep_text="30d")


def prune_after(world, duration):
    world.clock.advance(duration)
    prune(world.runtime)


def test_pruned_message_is_recognised_when_it_comes_again(world):
    conversation = exchanges(2, world.now)
    world.post(*conversation)
    prune_after(world, "100d")
    assert world.post(*conversation).messages_known == 4
    world.sweep()
    assert (world.rows(sources), world.model.packets) == ([], [])


def test_text_is_kept_from_its_arrival_whatever_its_date(world):
    old = exchanges(1, world.now)
    world.clock.advance("400d")
    world.post(*old)
    prune_after(world, "29d")
    assert len(world.rows(sources)) == 1


def test_what_an_open_batch_or_a_pending_pointer_refers_to_stays_until_it_closes(world):
    world.enable_dreaming(**NO_LIMITS)
    waiting, claiming = hand_off_unsent(world), claim_unsettled(world)
    prune_after(world, "100d")
    assert validate(world.runtime).findings == []
    assert {row.id for row in world.rows(executions)} == {waiting, claiming}
    assert len(world.rows(outputs)) == 2
    assert world.rows(handoffs)[0].text
    assert {row.claimed_by for row in world.rows(sources)} == {claiming}

    world.configure(dreaming={"channel": None})
    world.sweep()
    assert world.scene().kind == "fallback"
    prune_after(world, "9h")
    assert [world.rows(table) for table in (batches, sources, handoffs, pointers)] == [[]] * 4
    assert validate(world.runtime).findings == []


@pytest.mark.parametrize("answered", [True, False])
def test_packet_goes_with_its_oldest_source_and_no_sooner(world, answered):
    if not answered:
        world.model.propose = lambda _: Reply(400)
    world.configure(ambient={"batch_size": 1})
    world.talk()
    world.clock.advance("20d")
    world.settle()
    world.clock.advance("1d")
    world.talk()
    world.settle()
    prune_after(world, "10d")
    assert [row.packet is None for row in world.rows(batches)] == [True, False]


def test_runs_that_lost_their_execution_go_too(world):
    live_a_little(world)
    world.execute(delete(executions))
    world.execute(delete(sources))
    prune_after(world, "89d")
    assert [row.packet for row in world.rows(batches)] == [None]
    assert world.rows(receipts)
    prune_after(world, "2d")
    assert [world.rows(table) for table in (batches, receipts, handoffs, mirrors)] == [[]] * 4


def test_damaged_handoff_stays_for_the_operator(world):
    world.enable_dreaming(**NO_LIMITS)
    run_id = hand_off_unsent(world)
    world.execute(text("UPDATE receipts SET digest = ''"))
    world.sweep()
    prune_after(world, "100d")
    assert world.item(run_id).reason == "receipt_integrity_failure"
    control.resolve(world.runtime, "default")
    prune(world.runtime)
    assert world.rows(receipts) == world.rows(pointers) == []


def test_short_history_keeps_todays_messages_a_fresh_scene_and_a_booked_follow_up(world):
    world.restart(keep_history="1m", scene_lease="10d")
    booked = live_a_little(world)
    world.talk()
    plain = world.dream().run_id
    world.mirror(world.receiver.letters[-1])
    world.settle()
    prune_after(world, "1d")
    assert {row.run_id for row in world.rows(handoffs)} == {booked, plain}
    prune_after(world, "2d")
    assert [row.run_id for row in world.rows(handoffs)] == [booked]
    assert world.scene().state == "fresh"


def test_backlog_goes_in_bounded_steps_over_several_sweeps(world, monkeypatch):
    monkeypatch.setattr(retention, "ROWS_A_STEP", 4)
    monkeypatch.setattr(retention, "STEPS_A_SWEEP", 2)
    world.talk(20)
    remaining = []
    for _ in range(3):
        prune_after(world, "31d")
        remaining.append(len(world.rows(sources)))
    assert remaining == [12, 4, 0]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_profile_that_is_being_worked_on_holds_up_no_other(world):
    world.configure("other")
    world.talk(1, "default")
    world.talk(1, "other")
    with world.db.write() as tx:
        busy = profiles.get(tx, "default", lock=True)
        prune_after(world, "31d")
    assert [row.profile_id for row in world.rows(sources)] == [busy.id]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_sweep_with_nothing_due_does_no_more_work_for_more_profiles(world):
    steps = []

    @event.listens_for(world.db.engine, "checkout")
    def count_instructions(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    def idle_work(*names):
        for name in names:
            live_a_little(world, name)
            world.configure(name, dreaming={"channel": None})
        found = []
        for age in ("1d", "40d", "60d"):
            prune_after(world, age)
            steps.clear()
            prune(world.runtime)
            found.append(len(steps))
        return found

    assert idle_work("a") == idle_work("b", "c", "d")
