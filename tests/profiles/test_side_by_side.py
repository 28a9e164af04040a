"""This release on a database that a newer one also uses."""

import json

import pytest
from sqlalchemy import text, update

from teddy.db.revisions import NewerSchema
from teddy.errors import TeddyError
from teddy.operations.validation import validate
from teddy.profiles.tables import profiles
from teddy.queues import Service
from tests.support.lives import NO_LIMITS, claim_unsettled, contents, hand_off_unsent


def stored(world):
    return json.loads(world.rows(profiles)[0].settings)


def test_only_what_was_set_is_stored(world):
    world.configure(timezone="Europe/Berlin")
    world.configure(dreaming={"daily_limit": 2})
    assert stored(world) == {"timezone": "Europe/Berlin", "dreaming": {"daily_limit": 2}}


def test_a_newer_releases_keys_harm_nothing_and_are_kept(world):
    world.enable_dreaming(**NO_LIMITS)
    run_id = hand_off_unsent(world)
    newer = stored(world) | {"garden": {"size": 3}, "ambient": {"tint": "red"}}
    newer["dreaming"]["mood"], newer["dreaming"]["channel"]["colour"] = "calm", "blue"
    world.execute(update(profiles).values(settings=json.dumps(newer)))

    world.sweep()
    world.mirror(world.receiver.letters[0])
    world.settle()
    assert world.item(run_id).reason == "delivered"
    assert validate(world.runtime).findings == []

    world.configure(dreaming={"daily_limit": 7})
    newer["dreaming"]["daily_limit"] = 7
    assert stored(world) == newer
    with pytest.raises(TeddyError, match=r"dreaming\.mood"):
        world.configure(dreaming={"mood": "calm"})


@pytest.mark.parametrize("service", [Service.PROPOSAL, Service.HEARTBEAT, Service.DELIVERY])
def test_a_worker_on_a_newer_schema_takes_no_work_and_says_why(world, service):
    world.configure("queued")
    world.enable_dreaming(**NO_LIMITS)
    hand_off_unsent(world)
    world.clock.advance("1s")
    world.configure("claimed")
    claim_unsettled(world, "claimed")
    world.talk(profile="queued")
    world.settle(without=[Service.PROPOSAL])
    world.execute(text("UPDATE alembic_version SET version_num = '9000'"))

    before = contents(world)
    with pytest.raises(NewerSchema, match="upgrade Teddy"):
        world.sweep(service)
    assert (contents(world), world.receiver.letters) == (before, [])
