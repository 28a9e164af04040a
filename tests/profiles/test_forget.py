from teddy.contracts.runs import Job
from teddy.conversations.tables import sources
from teddy.memory.tables import lore
from teddy.operations import runs, status
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support.lives import (
    NO_LIMITS,
    claim_unsettled,
    hand_off_unsent,
    live_a_little,
    tables_that_hold,
)
from tests.support.stand_ins import Reply, draft, proposal
from tests.support.web import client, issue
from tests.support.world import exchanges

ERASED = "erased_before_confirmation"


def test_open_batch_queued_run_and_unsent_message_are_cancelled(world):
    world.enable_dreaming(**NO_LIMITS)
    open_runs = [hand_off_unsent(world), claim_unsettled(world)]
    open_runs.append(runs.run(world.runtime, "default", Job.DREAMING))
    assert forget(world.runtime, "default").runs_cancelled == 3
    world.sweep()
    assert {world.item(id).reason for id in open_runs} == {"execution_cancelled"}
    assert (world.receiver.letters, world.scene().state) == ([], "none")
    assert validate(world.runtime).findings == []


def test_answers_that_come_after_it_are_not_stored(world):
    def forgetting(answer):
        return lambda asked: forget(world.runtime, "default") and answer(asked)

    world.enable_dreaming(**NO_LIMITS)
    world.model.propose = forgetting(proposal)
    world.talk()
    world.settle()
    assert tables_that_hold(world, "radio") == set()

    world.clock.advance("1m")
    world.model.dream = forgetting(draft)
    world.talk()
    assert world.dream().reason == "execution_cancelled"
    assert (len(world.model.packets), len(world.model.briefs)) == (1, 1)
    assert tables_that_hold(world, "radio") == set()


def test_message_on_its_way_is_not_tried_again(world):
    world.receiver.respond = lambda _: forget(world.runtime, "default") and Reply(429)
    world.enable_dreaming(**NO_LIMITS)
    world.talk()
    run_id = world.dream().run_id
    world.clock.advance("21h")
    world.sweep(Service.DELIVERY)
    assert (world.item(run_id).reason, len(world.receiver.letters)) == (ERASED, 1)
    assert validate(world.runtime).findings == []


def test_a_message_that_awaits_its_mirror_neither_blocks_the_next_nor_needs_attention(world):
    world.enable_dreaming(**NO_LIMITS)
    world.talk()
    pending = world.dream().run_id
    forget(world.runtime, "default")
    world.clock.advance("1m")
    world.talk(user="The tomatoes are ripe.")
    following = world.dream().run_id
    assert [each["run_id"] for each in world.receiver.letters] == [pending, following]
    assert (world.item(pending).reason, status.fleet(world.runtime).attention) == (ERASED, [])
    assert validate(world.runtime).findings == []


def test_old_conversations_stay_out_and_new_ones_come_in(world):
    known, unread = exchanges(1, world.now), exchanges(1, world.now, session="unread")
    world.post(*known)
    world.settle()
    world.clock.advance("10m")
    forget(world.runtime, "default")
    world.clock.advance("1m")
    redated = [each | {"at": world.now} for each in known]
    assert world.post(*known, *unread, *redated).sources_added == 0
    world.talk(user="The tomatoes are ripe.")
    world.settle()
    assert [each["user"] for each in world.model.packets[-1]["sources"]] == [
        "The tomatoes are ripe."
    ]
    assert (world.scene().state, world.scene().revision) == ("fresh", 2)


def test_messages_already_sent_still_count_towards_the_limits(world):
    live_a_little(world)
    world.configure(dreaming={"daily_limit": 1})
    forget(world.runtime, "default")
    world.clock.advance("1m")
    world.talk()
    assert world.dream().reason == "daily_limit"


def test_api_forgets_that_profile_alone(world):
    for name in ("default", "other"):
        live_a_little(world, name)
    api = client(world, issue(world, "control").token)
    assert not api.post("/v1/profiles/other/forget").is_success
    reply = api.post("/v1/profiles/default/forget").json()
    assert (reply["sources"], reply["scenes"], reply["lore"]) == (2, 1, 1)
    assert (len(world.rows(sources)), len(world.rows(lore))) == (2, 1)
    assert (world.scene().state, world.scene("other").state) == ("none", "fresh")
