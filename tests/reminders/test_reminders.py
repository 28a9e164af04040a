"""From setting a reminder to its arrival, or to the reason why it did not arrive."""

import io
from datetime import timedelta

import pytest
from sqlalchemy import update

from teddy.contracts.reminders import NewReminder, ReminderChanges
from teddy.dreaming.tables import handoffs, pointers
from teddy.errors import NotFound, TeddyError
from teddy.operations import backups, control, erasing, reminders, status
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support import outreach
from tests.support.lives import tables_that_hold
from tests.support.pace import one_database
from tests.support.stand_ins import HANG_UP, Reply
from tests.support.world import NO_SLOTS, exchanges


@pytest.fixture(autouse=True)
def _a_channel(world):
    world.enable_dreaming(schedule=NO_SLOTS)
    world.talk()
    world.settle()


def remind(world, text="in 10 minutes pay rent", **fields):
    return reminders.add(world.runtime, "default", NewReminder(text=text, **fields))


def after(world, *waits):
    """All that has been sent by then."""
    for wait in waits:
        world.clock.advance(wait)
        world.sweep()
    return [letter["text"] for letter in world.receiver.letters]


def listed(world):
    return reminders.listed(world.runtime, "default").items


def reasons(world):
    return [item.reason for item in world.items("reminder")]


def test_it_is_sent_once_at_its_time_and_confirmed_by_its_mirror(world):
    assert remind(world).at == world.now + timedelta(minutes=10)

    assert after(world, "599s") == []
    assert after(world, "1s") == ["Reminder: pay rent"]
    assert listed(world) == []
    world.mirror(world.receiver.letters[0])

    assert after(world, "2m", "1d") == ["Reminder: pay rent"]
    assert reasons(world) == ["delivered"]
    assert validate(world.runtime).findings == []


def test_quiet_hours_limits_and_an_unconfirmed_message_do_not_hold_it(world):
    world.configure(dreaming={"daily_limit": 1})
    outreach.more_news(world)
    outreach.send(world)
    remind(world, "at 23:30 lock up")

    assert after(world, "630m")[1:] == ["Reminder: lock up"]


def test_it_counts_towards_no_limit_and_does_not_hold_dreaming(world):
    world.configure(dreaming={"daily_limit": 1})
    remind(world)
    after(world, "10m")
    outreach.more_news(world)

    assert outreach.send(world)


@pytest.mark.parametrize("handed_off", [False, True])
def test_a_pause_holds_it_and_then_it_says_that_it_is_late(world, handed_off):
    remind(world)
    world.clock.advance("10m")
    if handed_off:
        world.sweep(Service.SCHEDULER)
    control.pause(world.runtime, "default", timedelta(hours=2))

    assert after(world, "0s", "2m", "1h") == []
    assert "paused" in listed(world)[0].warning
    (text,) = after(world, "1h", "2m")
    assert text.startswith("Reminder, sent late (it was due ")
    assert text.endswith(", 12:10): pay rent")


def test_a_damaged_receipt_holds_it_until_that_is_resolved(world):
    outreach.more_news(world)
    outreach.send(world)
    world.execute(update(pointers).values(damaged=True))
    remind(world)

    assert len(after(world, "10m")) == 1
    waiting = status.profile_status(world.runtime, "default").reminder.waiting
    assert waiting.reason == "receipt_integrity_failure"
    control.resolve(world.runtime, "default")
    assert after(world, "1m")[1:] == ["Reminder: pay rent"]


def test_after_an_outage_a_repeating_one_is_sent_once_and_goes_on(world):
    remind(world, "every day at 8 pills")

    assert len(after(world, "5d", "2m", "2m")) == 1
    world.clock.advance_to("08:00")
    assert after(world, "0s")[1:] == ["Reminder: pills"]


def test_a_repeating_one_keeps_its_local_time_in_a_new_zone(world):
    remind(world, "every day at 8 pills")
    world.configure(timezone="Asia/Tokyo")

    assert f"{listed(world)[0].at:%H:%M%z}" == "08:00+0900"


def test_with_no_channel_it_says_so_at_once_and_waits_for_one(world):
    world.configure(dreaming={"channel": None})

    assert "cannot be sent, since Teddy has no channel" in remind(world).warning
    assert after(world, "11m") == []
    world.enable_dreaming()
    assert after(world, "0s") == ["Reminder: pay rent"]


def test_a_busy_channel_is_tried_until_it_takes_it(world):
    world.receiver.respond = lambda _: Reply(429)
    remind(world)
    after(world, "10m", *["2m"] * 5)
    assert reasons(world)[0] == "delivery_failed"

    world.receiver.respond, tries = lambda _: Reply(), len(world.receiver.letters)
    assert len(after(world, *["5m"] * 4)) == tries + 1
    assert validate(world.runtime).findings == []


@pytest.mark.parametrize(
    ("reply", "reason"), [(HANG_UP, "delivery_unconfirmed"), (Reply(403), "delivery_rejected")]
)
def test_one_that_may_have_left_or_was_refused_is_not_sent_again(world, reply, reason):
    world.receiver.respond = lambda _: reply
    remind(world)

    assert len(after(world, "10m", "2m", "21h")) == 1
    assert reasons(world) == [reason]


@pytest.mark.parametrize("handed_off", [False, True])
@pytest.mark.parametrize("how", ["cancel", "forget"])
def test_none_is_sent_after_a_cancel_or_a_forget(world, how, handed_off):
    id = remind(world).id
    world.clock.advance("10m")
    if handed_off:
        world.sweep(Service.SCHEDULER)
    reminders.cancel(world.runtime, "default", id) if how == "cancel" else forget(
        world.runtime, "default"
    )

    assert after(world, "0s", "2m") == []
    assert reasons(world) == ["execution_cancelled"] * handed_off
    assert how == "cancel" or not tables_that_hold(world, "pay rent")


def test_a_change_moves_it_and_one_that_was_sent_cannot_be_changed(world):
    id = remind(world).id
    reminders.change(world.runtime, "default", id, ReminderChanges(text="pay Bo", when="at 3pm"))

    assert after(world, "179m") == []
    assert after(world, "1m") == ["Reminder: pay Bo"]
    with pytest.raises(NotFound, match="may have been sent"):
        reminders.change(world.runtime, "default", id, ReminderChanges(when="at 5pm"))


def test_one_that_came_due_since_a_backup_is_not_sent_again_after_a_restore(world):
    remind(world)
    backups.stream(world.runtime, file := io.BytesIO())
    after(world, "10m")

    backups.restore(world.runtime, io.BytesIO(file.getvalue()), replace=True)
    control.resume(world.runtime, None)

    assert len(after(world, "2m", "2m")) == 1
    assert reasons(world) == ["due_before_restore"]


@one_database
def test_bad_requests_are_asked_about_and_a_secret_is_masked(world):
    with pytest.raises(TeddyError, match="what should Teddy remind you of"):
        remind(world, "tomorrow at 9")
    with pytest.raises(TeddyError, match="has passed"):
        remind(world, "pay rent", at=world.now)
    remind(world, "tomorrow at 9 note that my password is Xk29!vvq7")
    assert not tables_that_hold(world, "Xk29")

    world.configure(timezone=None)
    with pytest.raises(TeddyError, match="in which time zone"):
        remind(world, "tomorrow at 9 pay rent")


@one_database
def test_validate_finds_one_that_was_sent_early_or_twice(world):
    remind(world, "every day at 13:00 pills")
    after(world, "1h", "2m", "1d")
    world.execute(update(handoffs).values(reminder_at=world.now))

    found = {each.problem for each in validate(world.runtime).findings}
    assert found == {"reminder_early", "reminder_repeated"}


@one_database
class TestFromTalk:
    ASKED = "remind me tomorrow at 9am to pay rent"

    def say(self, world, text, ago=timedelta(), *, on=True):
        world.restart(memory_reader="embedded")
        world.configure(dreaming={"reminders_from_talk": on})
        world.post(*exchanges(1, world.now - ago, user=text, assistant="Will do."))
        return after(world, "0s", "1s", "1s")

    def test_the_owner_is_told_the_time_and_then_reminded(self, world):
        (told,) = self.say(world, self.ASKED)

        assert told.startswith("Teddy will remind you on ")
        assert told.endswith("at 09:00 UTC: pay rent")
        assert after(world, "21h")[1:] == ["Reminder: pay rent"]

    def test_a_missing_time_is_asked_about(self, world):
        (told,) = self.say(world, "remind me tomorrow to pay rent")
        assert "at what time?" in told
        assert listed(world) == []

    def test_it_takes_none_unless_turned_on_nor_from_an_import(self, world):
        assert self.say(world, self.ASKED, on=False) == []
        assert self.say(world, "remind me every day at 9am to run", timedelta(days=3)) == []
        assert listed(world) == []

    def test_it_goes_with_its_exchange(self, world):
        self.say(world, self.ASKED)
        erasing.source(world.runtime, "default", "2")

        assert listed(world) == []
        assert not tables_that_hold(world, "pay rent")


def test_one_that_waits_for_a_busy_channel_leaves_in_its_new_words(world):
    set = remind(world)
    world.receiver.respond = lambda _: Reply(429)
    refused = len(after(world, "10m"))
    del world.receiver.respond

    reminders.change(world.runtime, "default", set.id, ReminderChanges(text="pay the rent twice"))

    assert after(world, "1m", "10m")[refused:] == ["Reminder: pay the rent twice"]
