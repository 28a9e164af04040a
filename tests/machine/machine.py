"""Whatever can happen to Teddy, in any order, on the real store and services.

The machine keeps its own account of what the model and the receiver saw, and of when. The
invariants hold the database against that account, and never against Teddy's own rules.
"""

import io
import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from teddy.ambient import claim_sources as ambient
from teddy.ambient.tables import scenes
from teddy.contracts.receipts import Decision
from teddy.contracts.runs import Category, Fault, Job
from teddy.conversations.tables import sources
from teddy.dreaming import start_runs as dreaming
from teddy.dreaming.tables import handoffs
from teddy.errors import Conflict, NotFound
from teddy.memory.tables import lore
from teddy.operations import backups, control, runs
from teddy.queues import Service
from teddy.runs.model_calls import Work
from teddy.runs.tables import executions
from teddy.status import evidence
from teddy.status.rules import outcome
from teddy_cli.workers import duty
from tests.machine import damage, verdict
from tests.machine.crashes import Crashes
from tests.support.lives import NO_LIMITS
from tests.support.stand_ins import HANG_UP, Reply, draft, proposal, scene_of, silence
from tests.support.world import exchanges

PROFILES = {"default": "mirror", "second": "mirror", "acknowledging": "ack"}
LIFETIME = timedelta(minutes=30)

REPLIES = {"ok": Reply(), "lost": HANG_UP, "5xx": Reply(502), "busy": Reply(429), "no": Reply(403)}
FLAWS = {
    "none": {},
    "another session": {"session": "elsewhere", "route": None, "position": 10**6},
    "another text": {"text": "Something else."},
    "below the high-water mark": {"position": 0},
    "dated before the handoff": {"at": datetime.fromisoformat("2001-01-01T00:00Z")},
    "an ordinary reply": {"role": "assistant"},
}
WRONG_ANSWERS = {
    "for another run": lambda answer: answer | {_id_key(answer): "0" * 23},
    "from other sources": lambda answer: answer | {"source_ids": ["0"]},
    "with an unknown key": lambda answer: answer | {"mood": "fine"},
    "no object": lambda answer: "I would rather not.",
}
FAULTS = [Fault.MODEL_ERROR, Fault.MODEL_TIMEOUT, Fault.MODEL_UNAVAILABLE, Fault.WORKER_STOPPED]
STAGES = ["asked", "waiting", "sent", "delivered"]


def one_of(*choices):
    return st.sampled_from(choices)


profile = one_of(*PROFILES)
recent = one_of(0, 0, 1, 2)
"""How far from the latest. No draw depends on the database, so a failure can be replayed."""
crash = one_of(None, None, None, None, *range(6))
reply = one_of(*REPLIES)
manner = one_of(*["right"] * 8, "silent", *WRONG_ANSWERS, *FAULTS)
wait = one_of("0s", "20s", "5m", "16m", "1799s", "30m", "3h", "21h")


@dataclass
class Asked:
    work: Work
    data: dict
    at: datetime
    answer: dict | None = None
    """The valid answer, if it was given one."""


class Machine(RuleBasedStateMachine):
    profiles = PROFILES

    def __init__(self, world):
        super().__init__()
        self.world, self.runtime, self.crashes = world, world.runtime, Crashes(world.db)
        self.asked, self.in_flight, self.posted = {}, [], []
        self.taken, self.mirrored, self.damaged = [], set(), set()
        self.scenes, self.consumers, self.damaged_profiles = {}, {}, set()
        self.reply, self.backup = "ok", None

        world.receiver.respond = self._receive
        world.model.propose = lambda packet: self._answer_at_once(ambient.WORK, packet)
        world.model.dream = lambda brief: self._answer_at_once(dreaming.WORK, brief)
        for name, confirm in PROFILES.items():
            channel = world.receiver.channel | {"confirm": confirm}
            world.enable_dreaming(name, channel=channel, **NO_LIMITS)

    # Owners and their agents.

    @rule(name=profile, count=one_of(1, 2, 7), session=one_of("chat", "chat", "new"), crash=crash)
    def talk(self, name, count=1, session="chat", crash=None):
        self.world.clock.advance("3m")
        self.posted.append((name, exchanges(count, self.world.now, session=session)))
        self.post_again(0, crash)

    @rule(name=profile)
    def import_old_talk(self, name):
        long_ago = self.world.now - timedelta(days=2)
        self.world.post(*exchanges(2, long_ago, session="old", route=None), profile=name)

    @rule(which=recent, crash=crash)
    def post_again(self, which, crash=None):
        for name, messages in _pick(self.posted, which):
            with self.crashes.at(crash):
                self.world.post(*messages, profile=name)

    @rule(which=recent, flaw=one_of("none", *FLAWS), crash=crash)
    def mirror(self, which, flaw, crash=None):
        for letter in _pick(self.taken, which):
            fields = dict(FLAWS[flaw])
            self.world.mirror(letter | {"text": fields.pop("text", letter["text"])}, **fields)
            if flaw == "none" and PROFILES[letter["profile"]] == "mirror":
                self.mirrored.add(letter["run_id"])
            self.sweep(Service.DELIVERY, crash)

    # The services, the model and the clock.

    @rule(wait=wait)
    def pass_time(self, wait):
        self.world.clock.advance(wait)

    @rule(service=one_of(*Service), crash=crash)
    def sweep(self, service, crash=None):
        with self.crashes.at(crash):
            self._start_calls() if service is Service.PROPOSAL else self.world.sweep(service)

    @rule(fates=st.lists(one_of("arrives", "doubled", "lost", "late"), min_size=1), crash=crash)
    def deliver_nudges(self, fates, crash=None):
        waiting = list(self.world.nudges)[-8:]
        self.world.nudges.clear()
        with self.crashes.at(crash):
            for place, (service, run_ids) in enumerate(waiting):
                fate = fates[place % len(fates)]
                if fate in ("doubled", "late"):
                    self.world.nudges.append((service, run_ids))
                if fate in ("arrives", "doubled") and service is Service.PROPOSAL:
                    self._start_calls()
                elif fate in ("arrives", "doubled"):
                    duty(service).nudge(self.runtime, run_ids)

    @rule(name=profile, job=one_of("ambient", "dreaming"), crash=crash)
    def begin_run(self, name, job, crash=None):
        self.talk(name)
        with self.crashes.at(crash):
            run, work = (
                (partial(runs.run, job=Job.AMBIENT), ambient.WORK)
                if job == "ambient"
                else (partial(runs.run, job=Job.DREAMING), dreaming.WORK)
            )
            run(self.runtime, name)
            self._start_calls([work])

    @rule(which=recent, manner=manner, twice=st.booleans(), crash=crash)
    def answer(self, which, manner, twice=False, crash=None):
        """With `twice` the call stays in flight, as for a worker that retries a commit."""
        for run_id in _pick(self.in_flight, which):
            if not twice:
                self.in_flight.remove(run_id)
            with self.crashes.at(crash):
                ending = {run_id: self._outcome(run_id, manner)}
                self.asked[run_id].work.finish(self.runtime, ending)

    @rule(reply=reply, crash=crash)
    def send(self, reply, crash=None):
        self.reply = reply
        self.sweep(Service.DELIVERY, crash)

    # Several steps at once, without which few sequences would get as far as a scene or a letter.

    @rule(name=profile, manner=manner, wait=wait, crash=crash)
    def make_a_scene(self, name, manner, wait, crash):
        self.begin_run(name, "ambient")
        self.answer(0, manner)
        self.pass_time(wait)
        self.sweep(Service.HEARTBEAT, crash)

    @rule(name=profile, reply=reply, flaw=one_of(None, None, "none", *FLAWS), crash=crash)
    def write_a_letter(self, name, reply, flaw, crash):
        self.begin_run(name, "dreaming")
        self.answer(0, "right")
        self.send(reply, crash)
        if flaw:
            self.mirror(0, flaw)

    # Operators, and their disks.

    @rule(name=one_of(None, *PROFILES), duration=one_of(None, timedelta(minutes=10)))
    def pause(self, name, duration):
        control.pause(self.runtime, name, duration)
        before = [letter for letter in self.taken if name in (None, letter["profile"])]
        self.send("ok")
        after = [letter for letter in self.taken if name in (None, letter["profile"])]
        assert after == before, "sent while paused"

    @rule()
    def resume(self):
        for name in (None, *PROFILES):
            control.resume(self.runtime, name)

    @rule(which=recent)
    def cancel(self, which):
        for run_id in _pick(list(self.asked), which):
            with suppress(Conflict, NotFound):
                runs.cancel(self.runtime, None, run_id)

    @rule(name=profile, decision=one_of(None, *Decision), crash=crash)
    def resolve(self, name, decision=None, crash=None):
        with self.crashes.at(crash), suppress(Conflict):
            control.resolve(self.runtime, name, decision)

    @rule(name=profile, answered=st.booleans(), how=one_of(*damage.OF_A_BATCH))
    def damage_a_batch(self, name, answered, how):
        self.begin_run(name, "ambient")
        if answered:
            self.answer(0, "right")
        self._damage(ambient.WORK, damage.OF_A_BATCH[how])

    @rule(name=profile, stage=one_of(*STAGES), how=one_of(*damage.OF_A_HANDOFF))
    def damage_a_handoff(self, name, stage, how):
        steps = STAGES.index(stage)
        self.begin_run(name, "dreaming")
        if steps > 0:
            self.answer(0, "right")
        if steps > 1:
            self.send("ok")
        if steps > 2:
            self.mirror(0, "none")
        self._damage(dreaming.WORK, damage.OF_A_HANDOFF[how])

    @rule(name=one_of(None, *PROFILES))
    def back_up(self, name=None):
        """If a profile is named, at the worst moment: its message is about to leave, and does."""
        if name:
            self.begin_run(name, "dreaming")
            self.answer(0, "right")
        file = io.BytesIO()
        backups.stream(self.runtime, file)
        self.backup = (file.getvalue(), dict(self.scenes), dict(self.consumers), set(self.mirrored))
        self.send("ok")

    @rule(resume=st.booleans())
    def restore(self, resume):
        """The receiver forgets nothing, and calls in flight may still be answered."""
        if self.backup:
            file, scenes, consumers, mirrored = self.backup
            backups.restore(self.runtime, io.BytesIO(file), replace=True)
            self.scenes, self.consumers, self.mirrored = (
                dict(scenes),
                dict(consumers),
                set(mirrored),
            )
            if resume:
                self.resume()

    # What must hold after every step.

    @invariant()
    def a_batch_yields_one_scene_and_none_from_an_expired_answer(self):
        rows = self.world.rows(scenes)
        assert len({row.run_id for row in rows}) == len(rows), "two scenes from one batch"
        for row in rows:
            if row.run_id not in self.scenes and row.kind == "proposal":
                asked = self.asked[row.run_id]
                assert row.published_at - asked.at < LIFETIME, "published from an expired claim"
                assert asked.answer, "published from a wrong answer"
            assert self.scenes.setdefault(row.run_id, row) == row, "a batch's scene was replaced"
            proposed = json.loads(row.scene) == scene_of(row.run_id)
            assert proposed == (row.kind == "proposal"), "a scene is not of its kind"
        noted = {row.text.split()[-1] for row in self.world.rows(lore)}
        assert noted <= self._imported(), "lore from an answer that was not imported"

    @invariant()
    def a_source_is_consumed_once_or_not_at_all(self):
        consumed = {str(row.id): row.consumed_by for row in self.world.rows(sources)}
        for run_id in {row.run_id for row in self.world.rows(scenes, scenes.c.kind == "proposal")}:
            for source in self.asked[run_id].data["sources"]:
                first = self.consumers.setdefault(source["id"], run_id)
                assert first == run_id, "a source went into two scenes"
        by_teddy = {id: run for id, run in consumed.items() if run not in (None, "another")}
        assert by_teddy == self.consumers, "what is consumed is not what was imported"

    @invariant()
    def a_message_is_sent_at_most_once_and_as_written(self):
        run_ids = self.taken_ids()
        assert len(set(run_ids)) == len(run_ids), "a message was sent twice"
        for letter in self.taken:
            assert letter["text"] == self.asked[letter["run_id"]].answer["message"]

    @invariant()
    def delivered_needs_a_matching_mirror_and_sent_a_letter(self):
        for id, item in self.items(row.run_id for row in self.world.rows(handoffs)).items():
            if item.category is Category.DELIVERED:
                assert id in self.mirrored, "delivered without a matching mirror"
            # “It arrived” is the owner's word, which Teddy cannot check.
            if item.category is Category.SENT and item.reason != "resolved_by_operator":
                assert id in self.taken_ids(), "sent, but not taken"

    def teardown(self):
        if not sys.exception():
            verdict.every_run_ends_or_names_its_exit(self)
            verdict.every_profile_is_served_again(self)

    def check(self):
        self.a_batch_yields_one_scene_and_none_from_an_expired_answer()
        self.a_source_is_consumed_once_or_not_at_all()
        self.a_message_is_sent_at_most_once_and_as_written()
        self.delivered_needs_a_matching_mirror_and_sent_a_letter()

    def _start_calls(self, jobs=(ambient.WORK, dreaming.WORK)):
        """What a proposal worker does, but that its calls wait for `answer`."""
        for work in jobs:
            for call in work.start(self.runtime, 10).results:
                self.in_flight.append(self._ask(work, json.loads(call.request.data)))

    def _ask(self, work, data):
        run_id = data[_id_key(data)]
        assert self.backup or run_id not in self.asked, "the model was asked twice for one run"
        self.asked[run_id] = Asked(work, data, self.world.now)
        return run_id

    def _answer_at_once(self, work, data):
        return self._outcome(self._ask(work, data), "right")

    def _outcome(self, run_id, manner):
        if manner in FAULTS:
            return manner
        asked = self.asked[run_id]
        if asked.work is ambient.WORK:
            noted = {"text": f"Noted in {run_id}", "source_ids": [asked.data["sources"][0]["id"]]}
            answer = proposal(asked.data, scene=scene_of(run_id), lore=[noted])
        elif manner == "silent":
            return json.dumps(silence(asked.data))
        else:
            answer = draft(asked.data)
        if manner in WRONG_ANSWERS:
            return json.dumps(WRONG_ANSWERS[manner](answer))
        asked.answer = answer
        return json.dumps(answer)

    def _receive(self, request):
        if self.reply not in ("busy", "no"):
            self.taken.append(request.json)
        return REPLIES[self.reply]

    def _damage(self, work, statement):
        """Once a run: several rows wound back in step are a restore that nobody has marked."""
        latest = _pick([id for id, asked in self.asked.items() if asked.work is work], 0)
        for run_id in set(latest) - self.damaged:
            self.damaged.add(run_id)
            rows = self.world.rows(executions, executions.c.id == run_id)
            self.damaged_profiles |= {row.profile_id for row in rows}
            self.world.execute(statement(run_id))

    def taken_ids(self):
        return [letter["run_id"] for letter in self.taken]

    def _imported(self):
        return {id for id, row in self.scenes.items() if row.kind == "proposal"}

    def items(self, run_ids):
        with self.world.db.read() as tx:
            return {
                id: outcome.item(each) for id, each in evidence.gather(tx, set(run_ids)).items()
            }


def _pick(things, from_the_end):
    """One of them in a list, or none if there are none."""
    return [things[-1 - from_the_end % len(things)]] if things else []


def _id_key(data):
    return "execution_id" if "execution_id" in data else "run_id"
