"""A job as another package would write it: it counts the owner's words after each conversation."""

from functools import partial

from sqlalchemy import Column, Integer, Table, Text

from teddy.contracts.runs import Category, Job, Reason
from teddy.contracts.status import Description
from teddy.conversations import sources
from teddy.db.columns import Holds, Instant, metadata, of_execution, owner, required
from teddy.db.sets import in_one_set
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runs import end_runs, expiry, ledger, model_calls, receipts
from teddy.runs.definition import JobDefinition
from teddy.runs.model_calls import Call, Work
from teddy.runs.rules.ledger import GRACE
from teddy.runs.rules.receipts import without_handoff

COUNTING, COUNTED = Job.add("counting"), Reason.add("counted")

turns = Table(
    "counting_turns",
    metadata,
    owner(primary_key=True),
    Column("due_at", Instant, index=True),
    info={"holds": Holds.KNOWLEDGE},
)
counts = Table(
    "counting_results",
    metadata,
    of_execution(),
    required("words", Integer),
    required("longest", Text),
    required("at", Instant, index=True),
    info={"holds": Holds.TEXT},
)


def start(runtime, most):
    def begin(tx, run_ids):
        runs, now = ledger.get(tx, run_ids), tx.now()
        started = ledger.start(tx, runs, now, now + GRACE)
        return [
            Call(id, partial(str, sources.latest(tx, runs[id].profile_id, 1)[0].user))
            for id in started
        ]

    return in_one_set(
        runtime.db, partial(model_calls.pick, COUNTING, most, False), begin, end_runs.abandon
    )


def finish(runtime, outcomes):
    with runtime.db.write() as tx:
        now = tx.now()
        for run in ledger.get(tx, model_calls.record(tx, outcomes, now)).values():
            words = outcomes[run.id].split()
            row = {"run_id": run.id, "words": len(words), "longest": max(words, key=len), "at": now}
            tx.insert_all(counts, [row])
            receipts.write(tx, [without_handoff(run, COUNTED, now)], now)
    runtime.nudge(Service.STATUS)


REASONS = {Category.PUBLISHED: {COUNTED: Description("The words were counted.")}}


class Counting(JobDefinition):
    name = COUNTING
    reasons = REASONS
    due_at = turns.c.due_at
    own_tables = (turns, counts)
    expiring_text = (expiry.deleting(counts.c.at),)

    def after_sources(self, tx, profile, added, now):
        tx.upsert_all(turns, [{"profile_id": profile.id, "due_at": now}])
        return profile

    def queue(self, tx, profile_ids):
        locked, now = profiles.lock(tx, profile_ids), tx.now()
        tx.update_all(turns, {id: {"due_at": None} for id in locked})
        return ledger.enqueue(tx, [ledger.new(id, COUNTING, now) for id in locked], now)

    def work(self, settings):
        return Work(COUNTING, start, finish, needs_endpoint=False)


JOB = Counting()
