"""Many owners on a set clock, with Teddy's real rules, services and store in this one process.

The model is scripted and is not asked over HTTP. What the owners, the model and the agents saw is
kept here, for `verdict` to hold the database against.
"""

import json
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random
from types import SimpleNamespace

from teddy import schema
from teddy.contracts.reminders import NewReminder
from teddy.contracts.runs import Fault, Job
from teddy.db.sets import SET_SIZE
from teddy.errors import NotFound
from teddy.operations import outbox, reminders
from teddy.queues import Service
from teddy.runs import jobs
from teddy_cli.workers import duty
from tests.simulation.faults import Faults
from tests.simulation.owners import Owners
from tests.support.stand_ins import HANG_UP, Reply, draft, notes, proposal, scene_of, silence
from tests.support.world import World, exchanges

_STEP = "10m"
_TALKS = 0.08
"""The chance that an owner says something in one step."""
_EAGER = {"schedule": "0 * * * *", "cooldown": "1h", "daily_limit": 12, "idle_for": "10m"}
"""So that many runs get past the gates."""
_NO_MODEL = SimpleNamespace(url="http://127.0.0.1:9/never-asked")
_FAILURES = {
    "a model error": Fault.MODEL_ERROR,
    "a model timeout": Fault.MODEL_TIMEOUT,
    "a worker stopped": Fault.WORKER_STOPPED,
    "a wrong answer": "I would rather not.",
}
_LATE = ("a late answer", "an answer stored twice")
_REPLIES = {
    None: Reply(),
    "a channel's reply lost": HANG_UP,
    "a channel's error": Reply(502),
    "a busy channel": Reply(429),
}


class Fleet:
    def __init__(self, home, receiver, owners, seed):
        self.world = world = World(home, f"sqlite:///{home}/teddy.db", _NO_MODEL, receiver)
        schema.migrate(world.db)
        world.restart(memory_reader="endpoint", keep_text="365d", keep_history="365d")
        self._chance = Random(seed)
        self.faults = Faults(world.db, self._chance)
        self.owners = Owners(world, self._chance, self.faults)
        self._works = [work for job in jobs.every() for work in job.works(world.runtime.settings)]
        self._late, self._unmirrored, self._steps = [], [], 0

        self.said, self.letters, self.mirrored = [], [], set()
        self.calls, self.shown, self.answers = Counter(), {}, {}
        """By run: how often the model was asked, the sources it saw, and its valid answer."""
        self.reminders, self.cancelled = {}, set()
        """By text: its owner, and the reminder as it was set."""

        receiver.respond = self._receive
        self.names = [f"owner-{number}" for number in range(owners)]
        self._polling = set(self.names[::10])
        for name in self.names:
            channel = {"kind": "poll"} if name in self._polling else receiver.channel
            world.enable_dreaming(name, channel=channel, **_EAGER)

    def step(self):
        self._steps += 1
        self.world.clock.advance("3h" if self.faults.draw(0.01, "a jump of the clock") else _STEP)
        for name in self.names:
            if self._chance.random() < _TALKS:
                self.owners.after_talk(name, self.talk(name))
                self._remind(name)
        self._answer_late()
        self.work(auditing=self._steps % 20 == 0)

    def talk(self, name):
        self.said.append(words := f"This is remark {len(self.said)}.")
        posted = exchanges(1, self.world.now, user=words)
        if self.faults.draw(0.02, "a post repeated"):
            with self.faults.crash(1):
                self.world.post(*posted, profile=name)
        self.world.post(*posted, profile=name)
        return posted

    def work(self, auditing=True):
        """Every service sweeps, all that follows is done, and the agents answer."""
        for service in Service:
            if service is Service.PROPOSAL:
                self._propose()
            elif auditing or service is not Service.STATUS:
                with self.faults.crash(0.15):
                    self.world.sweep(service)
        self._deliver_nudges()
        self._poll()
        while self._unmirrored:
            letter = self._unmirrored.pop()
            if not self.faults.draw(0.05, "a mirror lost"):
                self.world.mirror(letter)
                self.mirrored.add(letter["run_id"])

    def _remind(self, name):
        """Every other remark sets a reminder, and some cancel an earlier one."""
        runtime, chance = self.world.runtime, self._chance.random()
        if chance < 0.5:
            at = self.world.now + timedelta(minutes=self._chance.randint(1, 90))
            new = NewReminder(text=f"task{len(self.reminders)}", at=at)
            self.reminders[new.text] = (name, reminders.add(runtime, name, new))
        elif chance < 0.6 and self.reminders:
            owner, set = self._chance.choice(list(self.reminders.values())[-5:])
            with suppress(NotFound):
                reminders.cancel(runtime, owner, set.id)
                self.cancelled.add(set.text)

    def _deliver_nudges(self):
        while self.world.nudges:
            waiting = {}
            for service, run_ids in self.world.nudges:
                waiting.setdefault(service, []).extend(run_ids)
            self.world.nudges.clear()
            for service, run_ids in waiting.items():
                fate = self.faults.draw(0.05, "a nudge lost", "a nudge doubled")
                for _ in range({None: 1, "a nudge lost": 0, "a nudge doubled": 2}[fate]):
                    self._nudge(service, run_ids)

    def _nudge(self, service, run_ids):
        if service is Service.PROPOSAL:
            return self._propose()
        with self.faults.crash(0.1):
            duty(service).nudge(self.world.runtime, run_ids)

    def _propose(self):
        runtime = self.world.runtime
        for work in self._works:
            with self.faults.crash(0.1):
                while (started := work.start(runtime, SET_SIZE)).keys:
                    runtime.nudge(Service.STATUS)
                    outcomes = {}
                    for call in started.results:
                        outcomes |= self._ask(work, call)
                    if outcomes:
                        work.finish(runtime, outcomes)

    def _ask(self, work, call):
        """The outcome by its run, unless it comes later or never."""
        data = json.loads(call.request.data)
        self.calls[call.run_id] += 1
        self.owners.overhear("a prompt", call.request.data)
        self.shown[call.run_id] = [source["id"] for source in data["sources"]]
        fault = self.faults.draw(0.04, *_FAILURES, *_LATE, "no answer")
        if fault in _FAILURES:
            return {call.run_id: _FAILURES[fault]}
        self.answers[call.run_id] = answer = self._answer(work.job, call.run_id, data)
        outcome = {call.run_id: json.dumps(answer)}
        if fault in _LATE:
            self._late.append((self._steps + self._chance.randint(1, 5), work, outcome))
        return {} if fault in ("a late answer", "no answer") else outcome

    def _answer(self, job, run_id, data):
        if job is Job.AMBIENT:
            return proposal(data, scene=scene_of(run_id), lore=[])
        if job is Job.MEMORY:
            towns = ["Ghent", "Utrecht", "Leeds"]
            moved = [f"Lives in {self._chance.choice(towns)}."] * (self._chance.random() < 0.7)
            return notes(data, *moved, replaces=[each["id"] for each in data["entries"]])
        return draft(data) if self._chance.random() < 0.8 else silence(data)

    def _answer_late(self):
        for step, work, outcome in self._late:
            if step == self._steps:
                work.finish(self.world.runtime, outcome)

    def _poll(self):
        for name in sorted(self._polling):
            if not self.faults.are_on or self._chance.random() < 0.3:
                with self.faults.crash(0.5):
                    for letter in outbox.take(self.world.runtime, name):
                        self._take(letter.model_dump())

    def _receive(self, request):
        fault = self.faults.draw(0.15, *filter(None, _REPLIES))
        if fault != "a busy channel":
            self._take(request.json)
        return _REPLIES[fault]

    def _take(self, letter):
        task = letter["text"].split()[-1]
        facts = {"task": task, "at": self.world.now, "was_cancelled": task in self.cancelled}
        self.letters.append(letter | facts)
        self._unmirrored.append(letter)
