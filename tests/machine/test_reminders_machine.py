from datetime import timedelta

import pytest

from teddy.queues import Service
from teddy.reminders import store
from teddy.reminders.rules import turns
from tests.machine.reminders import RemindersMachine
from tests.machine.search import search


@pytest.mark.slow
def test_invariants_hold_whatever_happens_to_reminders(new_world):
    search(lambda: RemindersMachine(new_world()), examples=10)


def test_a_reminder_that_is_never_done_with_is_caught(new_world, monkeypatch):
    monkeypatch.setattr(turns, "after_its_time", lambda reminder, _: reminder)
    machine = RemindersMachine(new_world())
    machine.set(timedelta(minutes=1))
    with pytest.raises(AssertionError, match="sent twice"):
        machine.teardown()


def test_a_cancel_that_leaves_the_handoff_is_caught(new_world, monkeypatch):
    monkeypatch.setattr(store, "withdraw", lambda *_: None)
    machine = RemindersMachine(new_world())
    machine.set(timedelta(minutes=1))
    machine.world.clock.advance("1m")
    machine.sweep(Service.SCHEDULER)
    machine.cancel_or_move(0, None)
    machine.sweep(Service.DELIVERY)
    with pytest.raises(AssertionError, match="after a cancel"):
        machine.teardown()
