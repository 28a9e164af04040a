from sqlalchemy import text

from teddy.ambient import claim_sources as ambient
from teddy.contracts.runs import Job
from teddy.dreaming import start_runs as dreaming
from teddy.dreaming.tables import follow_ups, handoffs
from teddy.operations import control, runs
from teddy.operations.backups import mark_restored
from teddy.operations.validation import validate
from tests.support.lives import NO_LIMITS, hand_off_unsent, live_a_little
from tests.support.world import ROUTE, exchanges


def mark_and_resume(world):
    marked = mark_restored(world.runtime)
    assert validate(world.runtime).findings == []
    control.resume(world.runtime, None)
    return marked


def test_waiting_message_is_never_sent_but_its_mirror_still_confirms_it(world):
    world.enable_dreaming(**NO_LIMITS)
    run_id = hand_off_unsent(world)
    world.clock.advance("3h")
    assert mark_and_resume(world).handoffs_unknown == 1
    world.sweep()
    assert world.receiver.letters == []
    assert world.item(run_id).reason == "delivery_confirmation_pending"

    (row,) = world.rows(handoffs)
    world.mirror({"profile": "default", "session": "chat", "route": ROUTE, "text": row.text})
    world.settle()
    assert world.item(run_id).category == "delivered"


def test_sending_is_held_until_all_profiles_are_resumed(world):
    world.enable_dreaming(**NO_LIMITS)
    mark_restored(world.runtime)
    world.clock.advance("5m")
    world.talk()
    control.resume(world.runtime, "default")
    assert world.dream().reason == "paused"
    control.resume(world.runtime, None)
    world.dream()
    assert len(world.receiver.letters) == 1


def test_conversations_from_before_the_restore_are_no_news_even_when_read_in_again(world):
    world.enable_dreaming(**NO_LIMITS)
    world.talk()
    world.clock.advance("1h")
    lost = exchanges(1, world.now)
    world.clock.advance("30m")
    mark_and_resume(world)
    world.post(*lost)
    assert world.dream().reason == "no_new_sources"


def test_follow_up_that_came_due_is_dropped_and_a_later_one_is_kept(world):
    live_a_little(world)
    world.clock.advance("2d")
    live_a_little(world, "other")
    world.clock.advance("2d")
    assert mark_and_resume(world).follow_ups_dropped == 1
    assert (world.dream().reason, len(world.rows(follow_ups))) == ("no_new_sources", 1)


def test_elapsed_slots_are_skipped(world):
    world.enable_dreaming()
    world.clock.advance_to("14:30")
    mark_and_resume(world)
    world.sweep()
    assert world.items("dreaming") == []
    world.clock.advance_to("19:00")
    world.sweep()
    assert len(world.items("dreaming")) == 1


def test_live_runs_end_and_ambient_starts_again_at_once(world):
    world.enable_dreaming(**NO_LIMITS)
    world.talk()
    claiming = runs.run(world.runtime, "default", Job.AMBIENT)
    drafting = runs.run(world.runtime, "default", Job.DREAMING)
    ambient.start(world.runtime, 1)
    dreaming.start(world.runtime, 1)
    queued = runs.run(world.runtime, "default", Job.DREAMING)
    assert mark_and_resume(world).runs_ended == 3
    world.sweep()
    reasons = [world.item(id).reason for id in (claiming, drafting, queued)]
    assert reasons == ["execution_failed", "worker_stopped", "slot_missed"]
    assert (world.scene().state, world.receiver.letters) == ("fresh", [])


def test_damaged_profile_is_held_and_does_not_stop_the_marking(world):
    world.enable_dreaming(**NO_LIMITS)
    run_id = hand_off_unsent(world)
    world.execute(text("UPDATE profiles SET settings = 'damaged'"))
    world.clock.advance("1d")
    mark_restored(world.runtime)
    assert world.item(run_id).reason == "receipt_integrity_failure"
