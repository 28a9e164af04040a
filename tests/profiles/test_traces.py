"""What stays of sessions after `forget` and after retention, and a clock that is put back."""

from datetime import timedelta

import pytest

from teddy.conversations.tables import messages, sessions, sources
from teddy.language.digests import text_digest
from teddy.memory.tables import lore
from teddy.operations import forgetting, status, validation
from teddy.profiles.tables import profiles
from teddy.tables import metadata
from tests.support.outreach import deliver, more_news, send, with_news
from tests.support.world import NO_SLOTS, exchanges


def everything(world):
    return str([world.rows(table) for table in metadata.sorted_tables])


def findings(world):
    return validation.validate(world.runtime).findings


def test_forget_leaves_no_route_session_or_digest_and_nothing_is_read_in_again(world):
    where = {"session": "about-the-divorce", "route": "telegram:5550123"}
    world.enable_dreaming(schedule=NO_SLOTS, cooldown=0)
    world.post(*(posted := exchanges(1, world.now, **where)))
    world.clock.advance("1h")
    confirmed = deliver(world)
    more_news(world, **where)
    pending = send(world)

    forgetting.forget(world.runtime, "default")
    world.sweep()

    assert world.post(*posted).sources_added == 0
    traces = [*where.values(), text_digest(confirmed["text"]), text_digest(pending["text"])]
    assert not [each for each in traces if each in everything(world)]
    assert (world.rows(messages), findings(world)) == ([], [])
    assert world.item(confirmed["run_id"]).category == "delivered"


def test_an_old_session_is_pruned_and_still_not_read_in_again(world):
    world.restart(keep_text="30d")
    old = exchanges(2, world.now, session="old")
    world.post(*old)
    world.clock.advance("1h")
    world.talk(session="current")
    world.clock.advance("91d")
    world.sweep()

    assert [row.key for row in world.rows(sessions)] == ["current"]
    assert len(world.rows(messages)) == 2
    assert world.post(*old).sources_added == 0
    assert world.post(*old, *exchanges(1, world.now, session="old")).sources_added == 1


@pytest.mark.parametrize("error", [timedelta(hours=1), timedelta(days=400)])
def test_scenes_and_messages_go_on_when_the_clock_is_put_back(world, error):
    world.clock.now += error
    world.enable_dreaming()
    world.talk()
    world.sweep()
    world.clock.now -= error
    assert not any(each.healthy for each in status.fleet(world.runtime).services)

    world.talk(user="The dial sticks too.")
    world.sweep()
    assert [each["user"] for each in world.model.packets[-1]["sources"]] == ["The dial sticks too."]
    assert (world.scene().revision, findings(world)) == (2, [])
    world.clock.advance_to("14:00")
    world.sweep()
    assert len(world.receiver.letters) == 1

    forgetting.forget(world.runtime, "default")
    world.sweep()
    assert findings(world) == []


def test_forgetting_under_a_fast_clock_does_not_swallow_what_follows(world):
    with_news(world)
    world.sweep()
    forgetting.forget(world.runtime, "default")
    world.clock.now -= timedelta(hours=3)
    assert (world.talk().sources_added, findings(world)) == (1, [])


@pytest.mark.parametrize("id", ["1187654321098765432", "9f1c2a7be05d4c3e8a6b1d2f3e4c5a69"])
def test_a_forgotten_id_that_only_looks_like_a_digest_is_not_taken_again(world, id):
    def post():
        pair = zip(exchanges(1, world.now), (id, id[::-1]), strict=True)
        return world.post(*(each | {"id": id} for each, id in pair))

    assert post().sources_added == 1
    forgetting.forget(world.runtime, "default")
    world.clock.advance("1h")
    assert post().sources_added == 0


def test_the_latest_chat_stays_the_latest_when_the_clock_is_put_back(world):
    world.enable_dreaming()
    for chat in ("telegram:1", "telegram:group", "telegram:1"):
        world.clock.advance("5m")
        world.talk(session=chat, route=chat)
    world.clock.now -= timedelta(hours=1)
    world.talk(session="terminal", route=None)
    world.clock.advance("1h")
    assert send(world)["route"] == "telegram:1"


def test_slots_and_the_cooldown_go_on_after_a_message_under_a_fast_clock(world):
    with_news(world)
    world.clock.now += timedelta(days=400)
    world.talk()
    world.clock.advance("1h")
    deliver(world)
    world.sweep()
    world.clock.now -= timedelta(days=400)
    world.talk(user="The dial sticks too.")
    world.clock.advance("1h")
    assert send(world)["text"]


def test_a_message_under_a_slow_clock_changes_no_date_and_undoes_no_forget(world):
    world.restart(memory_reader="embedded")
    world.post(*(forgotten := exchanges(1, world.now - timedelta(days=9), session="forgotten")))
    moment = forgetting.forget(world.runtime, "default").forgotten_until
    world.clock.advance("1d")
    world.talk(user="My driving test is in 40 days.")
    world.sweep()

    def dates():
        said = [row.completed_at for row in world.rows(sources)]
        return said[:1], [(row.first_at, row.last_at, row.on) for row in world.rows(lore)][:2]

    before = dates()
    world.clock.now -= timedelta(days=400)
    assert world.talk(user="What time is it?").sources_added == 1
    assert forgetting_moment(world) == moment
    world.clock.now += timedelta(days=400)
    assert (
        world.post(*(each | {"id": f"again {each['id']}"} for each in forgotten)).sources_added == 0
    )
    assert (dates(), findings(world)) == (before, [])


def forgetting_moment(world):
    return world.rows(profiles)[0].forgotten_until
