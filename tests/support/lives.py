"""A profile with a past, for tests of what becomes of stored data."""

from datetime import timedelta
from pathlib import Path

from teddy.contracts.access import TokenRequest
from teddy.contracts.feeds import Feed
from teddy.contracts.memory import NewEntry
from teddy.contracts.reminders import NewReminder
from teddy.operations import access, erasing, feeds, field_book, reminders
from teddy.operations.forgetting import forget
from teddy.queues import Service
from teddy.tables import metadata
from tests.support.stand_ins import draft
from tests.support.world import message

STORED = Path(__file__).parent.parent / "migration" / "stored"
NO_LIMITS = {"cooldown": 0, "idle_for": 0, "quiet_hours": None, "daily_limit": 100}


def live_a_little(world, profile="default"):
    """A scene with lore, a delivered message, a booked follow-up and an unanswered question."""
    world.enable_dreaming(profile, **NO_LIMITS)
    world.talk(2, profile)
    world.settle()
    later = (world.now + timedelta(days=3)).isoformat()
    world.model.dream = lambda brief: draft(brief, revisit_at=later)
    run_id = world.dream(profile).run_id
    world.model.dream = draft
    world.mirror(world.receiver.letters[-1])
    world.post(message("user", "Is the radio safe to touch?", world.now), profile=profile)
    world.sweep()
    assert world.item(run_id).category == "delivered"
    return run_id


def hand_off_unsent(world, profile="default"):
    world.clock.advance("1m")
    world.talk(1, profile)
    item = world.dream(profile, without=[Service.DELIVERY])
    assert item.reason == "awaiting_send"
    return item.run_id


def claim_unsettled(world, profile="default"):
    """An open batch whose answer is stored."""
    world.clock.advance("10m")
    world.talk(1, profile)
    world.settle(without=[Service.HEARTBEAT])
    (item,) = [each for each in world.items("ambient") if each.reason == "awaiting_heartbeat"]
    return item.run_id


def tables_that_hold(world, words):
    return {
        table.name
        for table in metadata.sorted_tables
        if any(words in str(value) for row in world.rows(table) for value in row)
    }


def live_fully(world, profile="default"):
    """Something in every table that a profile can have rows in."""
    world.configure(profile)
    world.post(
        message("user", "An aside.", world.now, session="forgotten", route=None), profile=profile
    )
    forget(world.runtime, profile)
    world.clock.advance("1s")
    world.restart(memory_reader="embedded")
    live_a_little(world, profile)
    for text in ("I live in Leeds.", "I now live in Bristol."):  # For a link.
        world.clock.advance("1s")
        field_book.add(world.runtime, profile, NewEntry(text=text))
    world.restart(memory_reader="off")  # So that the next source stays unread.
    world.model.propose = lambda _: "A radio, and no JSON."
    world.clock.advance("10m")
    world.talk(1, profile)
    world.settle()
    del world.model.propose
    stray = message("delivery", "A radio message that was not Teddy's.", world.now)
    question = message("user", "And the radio's dial?", world.now, session="aside", route=None)
    early = message("assistant", "Tune the radio.", world.now, session="early", position=9)
    world.post(stray, question, early, profile=profile)
    regretted = field_book.add(world.runtime, profile, NewEntry(text="I owe Sam a valve."))
    erasing.entry(world.runtime, profile, regretted.id)
    reminders.add(world.runtime, profile, NewReminder(text="in 300 days at 9am to dust the radio"))
    access.create_token(world.runtime, profile, TokenRequest(scopes=["scene"]))
    feeds.follow(world.runtime, profile, Feed(home="/nonexistent/hermes"), "hermes")
    world.clock.advance("1h")
    world.sweep()


def contents(world, but=()):
    """The rows of each table that has any."""
    found = {table.name: world.rows(table) for table in metadata.sorted_tables}
    return {name: rows for name, rows in found.items() if rows and name not in but}
