"""Whatever an owner can do, in any order and with crashes, to the field book and what it leads to.

The embedded reader and writer are the real ones. As in `machine`, the invariants hold the database
against an account that is kept here.
"""

import json
import sys
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from teddy.contracts.memory import EntryChanges, Listed
from teddy.contracts.recall import Turn
from teddy.contracts.relay import Question
from teddy.contracts.runs import Job, Reason
from teddy.conversations.tables import sources
from teddy.errors import Conflict
from teddy.memory.reading import queue
from teddy.memory.reading.tables import readings, unread
from teddy.operations import context, control, erasing, field_book, forgetting, outbox, relay, runs
from teddy.operations.validation import validate
from teddy.profiles import profiles
from teddy.queues import Service
from tests.machine.crashes import Crashes
from tests.machine.machine import crash, one_of, recent
from tests.support.lives import tables_that_hold
from tests.support.stand_ins import Reply, proposal

NAME = "default"
FACTS = ["I live in Ghent.", "I have moved to Utrecht.", "I am a vegetarian.", "I own a tortoise."]
EVENTS = {"driving test": 2, "job interview": 3, "graduation": 5}
"""Each with the number of days from the start."""
TRACES = ["Ghent", "Utrecht", "vegetarian", "tortoise", "Corrected", *EVENTS]
WAKING_HOURS = range(8, 22)
TOKENS_A_CALL, TOKENS_A_DAY = 1_000, 6_000


class OwnersMachine(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.crashes = world, Crashes(world.db)
        self.first_day, self.spent, self.posted = world.now.date(), Counter(), 0
        self.deleted, self.corrected, self.taken, self.written = set(), {}, [], Counter()
        self.silenced_by, self.has_forgotten = set(), False
        self.private, self.relayed, self.has_read_again = set(), 0, False

        world.restart(memory_reader="embedded")
        world.model.propose = lambda packet: proposal(packet, lore=[])
        self._usual, world.model.respond = type(world.model).respond, self._bill
        limits = {"cooldown": 0, "idle_for": 0, "daily_limit": 100, "max_unanswered": 100}
        channel = {"kind": "poll"}
        world.enable_dreaming(
            writer="embedded", channel=channel, quiet_hours="22:00-08:00", **limits
        )
        world.configure(daily_tokens=TOKENS_A_DAY)

    # The owner.

    @rule(fact=one_of(*FACTS), crash=crash)
    def say(self, fact, crash=None):
        self.world.clock.advance("10m")
        self.deleted.discard(fact)
        self.posted += self.world.talk(user=fact).sources_added
        self.work(crash)

    @rule(event=one_of(*EVENTS), crash=crash)
    def announce(self, event, crash=None):
        day = self._day_of(event)
        self.say(f"My {event} is on {day.day} {day:%B %Y}.", crash)

    @rule(which=recent)
    def delete(self, which):
        for entry in self._entries()[which : which + 1]:
            unread_ids = {row.source_id for row in self.world.rows(unread)}
            to_come = {row.user_text for row in self.world.rows(sources) if row.id in unread_ids}
            erasing.entry(self.world.runtime, NAME, entry.id)
            # An exchange that is not yet read, or another entry, may have the same words.
            self.deleted |= {entry.text} - to_come - {each.text for each in self._entries()}
            self.written = Counter(
                {k: n for k, n in self.written.items() if k[0] not in entry.text}
            )
            self._note_corrections(self.corrected.keys() - {entry.id})

    @rule(which=recent)
    def correct(self, which):
        for entry in self._entries()[which : which + 1]:
            changes = EntryChanges(text=f"Corrected, number {entry.id}: I live in Leuven.")
            field_book.change(self.world.runtime, NAME, entry.id, changes)
            self._note_corrections({*self.corrected, entry.id})

    @rule(which=recent)
    def keep_private(self, which):
        for entry in self._entries()[which : which + 1]:
            field_book.change(self.world.runtime, NAME, entry.id, EntryChanges(private=True))
            self.private.add(entry.id)

    @rule(times=st.integers(1, 3), crash=crash)
    def chat_in_an_app(self, times, crash=None):
        """Each further time, the answer is regenerated."""
        self.relayed += 1
        question = Question(f"What is {self.relayed} times nine?", (), "", None)
        for number in range(times):
            self.world.clock.advance("1s")
            relay.record(self.world.runtime, NAME, question, f"Answer {number}.")
        self.posted += 1
        self.work(crash)

    @rule(crash=crash)
    def read_again(self, crash=None):
        """As after an upgrade."""
        with self.world.db.write() as tx:
            queue.add_again(tx, profiles.get(tx, NAME, lock=True).id, tx.now())
        self.has_read_again = True
        self.sweep(Service.SCHEDULER)
        self.work(crash)

    @rule(on=st.booleans())
    def rehearse(self, on):
        self.world.configure(dreaming={"rehearse": on})
        (self.silenced_by.add if on else self.silenced_by.discard)("rehearsal")

    @rule(on=st.booleans())
    def pause(self, on):
        (control.pause if on else control.resume)(self.world.runtime, NAME)
        (self.silenced_by.add if on else self.silenced_by.discard)("a pause")

    @rule()
    def forget(self):
        forgetting.forget(self.world.runtime, NAME)
        self.deleted, self.corrected, self.written = set(), {}, Counter()
        self.private, self.has_forgotten = set(), True
        self.work()
        left = {words: tables_that_hold(self.world, words) for words in TRACES}
        assert not any(left.values()), f"forget left {left}"

    # The services, the bot and the clock.

    @rule(wait=one_of("1m", "31m", "4h", "11h", "1d"))
    def pass_time(self, wait):
        self.world.clock.advance(wait)

    @rule(crash=crash)
    def work(self, crash=None):
        with self.crashes.at(crash):
            self.world.settle(without=[Service.STATUS])

    @rule(service=one_of(*Service), crash=crash)
    def sweep(self, service, crash=None):
        with self.crashes.at(crash):
            self.world.sweep(service)

    @rule(crash=crash)
    def dream(self, crash=None):
        with suppress(Conflict):
            runs.run(self.world.runtime, NAME, Job.DREAMING)
        self.work(crash)

    @rule(crash=crash)
    def poll(self, crash=None):
        letters = []
        with self.crashes.at(crash):
            letters = outbox.take(self.world.runtime, NAME)
        for letter in letters:
            assert letter.run_id not in self.taken, "a message was taken twice"
            assert not self.silenced_by, f"sent during {self.silenced_by}"
            assert self.world.now.hour in WAKING_HOURS, "sent in quiet hours"
            self.taken.append(letter.run_id)
            self.world.mirror(letter.model_dump())
            (event,) = [each for each in EVENTS if each in letter.text]
            self.written[event, self.world.now.date() > self._day_of(event)] += 1

    @rule(crash=crash)
    def live_a_day(self, crash=None):
        """Without it, few sequences would get as far as a message."""
        self.world.clock.advance_to("09:30")
        for _ in range(2):
            self.world.sweep()
            self.dream(crash)
            self.poll()

    # What must hold after every step.

    @invariant()
    def deleted_words_stay_away_until_they_are_said_again(self):
        assert not self.deleted & {each.text for each in self._entries()}, "an entry came back"
        kept = {row.user_text for row in self.world.rows(sources)}
        assert not self.deleted & kept, "a deleted entry's exchange is still there"

    @invariant()
    def no_reader_changes_the_owners_entry(self):
        present = {each.id: (each.text, each.state) for each in self._entries()}
        changed = {id: present.get(id) for id, _ in self.corrected.items() - present.items()}
        assert not changed, f"of the owner's {self.corrected}, a reader changed {changed}"

    @invariant()
    def nothing_private_is_told(self):
        entries = self._entries()
        public = {each.text for each in entries if each.id not in self.private}
        for entry in (each for each in entries if each.id in self.private):
            told = context.for_turn(self.world.runtime, NAME, Turn(message=entry.text))
            assert entry.id not in told.lore_ids, "a private entry was told"
            assert entry.text in public or entry.text not in (told.context or "")

    @invariant()
    def a_relayed_turn_is_recorded_once(self):
        asked = Counter(row.user_text for row in self.world.rows(sources))
        assert all(n == 1 for text, n in asked.items() if "times nine" in text), "recorded twice"

    @invariant()
    def an_event_earns_one_message_before_and_one_after(self):
        assert max(self.written.values(), default=0) <= 1, "two messages for one occasion"

    @invariant()
    def the_budget_holds(self):
        assert max(self.spent.values(), default=0) <= TOKENS_A_DAY, "the budget was overdrawn"

    # What must hold once the crashes stop.

    def teardown(self):
        if sys.exception():
            return
        for wait in ("20m", "3h", "3h"):
            self.pass_time(wait)
            self.world.sweep()
        done = self.world.rows(readings, readings.c.reason == Reason.SOURCES_READ)
        read, waiting = sum(each.source_count for each in done), self.world.rows(unread)
        assert all(each.failures >= 3 for each in waiting), "a source is still unread"
        assert self.has_read_again or read + len(waiting) <= self.posted, "a source was read twice"
        assert self.has_forgotten or read + len(waiting) >= self.posted, "a source was passed over"
        self.deleted_words_stay_away_until_they_are_said_again()
        self.no_reader_changes_the_owners_entry()
        assert validate(self.world.runtime).findings == []

    def _entries(self):
        return field_book.entries(self.world.runtime, NAME, listed=Listed.ALL).items

    def _note_corrections(self, ids):
        """One of the owner's edits may supersede another."""
        self.corrected = {e.id: (e.text, e.state) for e in self._entries() if e.id in ids}

    def _day_of(self, event):
        return self.first_day + timedelta(days=EVENTS[event])

    def _bill(self, request):
        self.spent[self.world.now.date()] += TOKENS_A_CALL
        usage = {"prompt_tokens": TOKENS_A_CALL - 100, "completion_tokens": 100}
        answer = json.loads(self._usual(self.world.model, request).body)
        return Reply(body=json.dumps(answer | {"usage": usage}).encode())
