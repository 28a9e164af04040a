"""Whatever can happen to reminders, held against an account of what was set and what arrived."""

import io
import sys
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from teddy.contracts.reminders import NewReminder, ReminderChanges
from teddy.errors import NotFound
from teddy.operations import backups, control, reminders
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.machine.crashes import Crashes
from tests.machine.machine import REPLIES, crash, one_of, recent, reply
from tests.support.world import NO_SLOTS

NAME = "default"
DAY = timedelta(days=1)

ahead = one_of(timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=11))


class RemindersMachine(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.runtime, self.crashes = world, world.runtime, Crashes(world.db)
        self.ids, self.due, self.daily, self.stopped = {}, {}, set(), set()
        """By text. `due` is the earliest that it may arrive next."""
        self.arrived, self.broken, self.reply, self.backup = Counter(), [], "ok", None
        world.receiver.respond = self._receive
        world.enable_dreaming(schedule=NO_SLOTS)
        self.talk("chat")

    @rule(session=one_of("chat", "new"))
    def talk(self, session):
        self.world.clock.advance("3m")
        self.world.talk(session=session)

    @rule(ahead=ahead, daily=one_of(False, False, True))
    def set(self, ahead, daily=False):
        text, at = f"task{len(self.ids)}", self.world.now + ahead
        given = {"when": f"every day at {at:%I:%M %p}"} if daily else {"at": at}
        set = reminders.add(self.runtime, NAME, NewReminder(text=text, **given))
        self.ids[text], self.due[text] = set.id, set.at
        self.daily.update([text] * daily)
        self.backup = None

    @rule(which=recent, ahead=one_of(None, timedelta(hours=1)))
    def cancel_or_move(self, which, ahead):
        for text in list(self.ids)[::-1][which : which + 1]:
            with suppress(NotFound):
                if ahead is None:
                    reminders.cancel(self.runtime, NAME, self.ids[text])
                    self.stopped.add(text)
                else:
                    changes = ReminderChanges(at=self.world.now + ahead)
                    self.due[text] = reminders.change(
                        self.runtime, NAME, self.ids[text], changes
                    ).at
                    self.daily.discard(text)
                    self.arrived[text] = 0
                self.backup = None

    @rule()
    def forget(self):
        forget(self.runtime, NAME)
        self.stopped, self.backup = {*self.ids}, None

    @rule(wait=one_of("20s", "70s", "10m", "11h", "3d"), reply=reply, crash=crash)
    def pass_time(self, wait, reply="ok", crash=None):
        self.world.clock.advance(wait)
        self.sweep(Service.SCHEDULER, reply, crash)
        self.sweep(Service.DELIVERY, reply, crash)

    @rule(service=one_of(Service.SCHEDULER, Service.DELIVERY), reply=reply, crash=crash)
    def sweep(self, service, reply="ok", crash=None):
        self.reply = reply
        with self.crashes.at(crash):
            self.world.sweep(service)

    @rule()
    def pause(self):
        control.pause(self.runtime, NAME, timedelta(minutes=5))

    @rule()
    def back_up_or_restore(self):
        """A backup is given up when the owner changes something, which a restore would undo."""
        if self.backup:
            backups.restore(self.runtime, io.BytesIO(self.backup), replace=True)
            control.resume(self.runtime, None)
        else:
            backups.stream(self.runtime, file := io.BytesIO())
            self.backup = file.getvalue()

    @invariant()
    def none_is_early_twice_or_after_a_cancel(self):
        assert not self.broken, self.broken[0]

    def teardown(self):
        if sys.exception():
            return
        self.talk("at last")
        for wait in ("11h", "3h", "1h", "1h", "21h"):
            self.pass_time(wait)
        self.none_is_early_twice_or_after_a_cancel()
        unsent = self.ids.keys() - self.stopped - {text for text, n in self.arrived.items() if n}
        explained = [
            e for e in self.world.items("reminder") if e.reason not in ("sent", "delivered")
        ]
        assert len(unsent) <= len(explained), "one was not sent, and nothing says why"
        assert validate(self.runtime).findings == []

    def _receive(self, request):
        text, now = request.json["text"].split()[-1], self.world.now
        if self.reply not in ("busy", "no"):
            twice = self.arrived[text] and text not in self.daily
            faults = {
                "early": now < self.due[text],
                "twice": twice,
                "after a cancel": text in self.stopped,
            }
            self.broken += [f"a reminder was sent {how}" for how, holds in faults.items() if holds]
            self.arrived[text] += 1
            self.due[text] += DAY * (text in self.daily)
        return REPLIES[self.reply]
