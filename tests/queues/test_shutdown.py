"""SIGTERM to real workers, in the middle of a model call or a send."""

import threading

import pytest
from sqlalchemy import select

from teddy.contracts.runs import Fault, State
from teddy.db.database import Database
from teddy.runs.tables import executions
from tests.support.servers import eventually
from tests.support.stand_ins import HANG_UP, Reply, draft, proposal
from tests.support.world import NO_SLOTS


@pytest.fixture
def ledger(postgresql_url):
    """Gives each of a job's executions as its state and fault."""
    db = Database(postgresql_url)

    def read(job):
        with db.read() as tx:
            rows = tx.execute(select(executions).where(executions.c.job == job)).all()
        return [(row.state, row.fault) for row in sorted(rows, key=lambda row: row.state)]

    yield read
    db.close()


def dreaming(receiver):
    channel = receiver.channel | {"confirm": "ack"}
    return {"channel": channel, "quiet_hours": None, "idle_for": 0, "schedule": NO_SLOTS}


def stop(process):
    process.terminate()
    assert process.wait(90) == 0


def test_calls_that_are_given_up_cost_no_retry_and_no_slot(cluster, model, receiver, ledger):
    model.propose = model.dream = lambda _: model.closing.wait() and HANG_UP
    cluster.serve("scheduler", "heartbeat", "delivery", "web")
    # A failure would have to wait a day for its retry.
    cluster.put(timezone="UTC", ambient={"min_interval": "24h"}, dreaming=dreaming(receiver))
    cluster.talk()
    cluster.post("/runs", {"job": "dreaming"})

    (worker,) = cluster.serve("proposal")
    eventually(lambda: model.packets and model.briefs, what="both calls")
    stop(worker)
    for job in ("ambient", "dreaming"):
        assert (State.FAILED, Fault.WORKER_STOPPED) in ledger(job)
    assert len(model.requests) == 2

    model.propose, model.dream = proposal, draft
    cluster.serve("proposal")
    assert cluster.await_scene()["kind"] == "proposal"
    eventually(lambda: receiver.letters, what="the message")
    assert len(model.requests) == 4


def test_a_send_is_finished_and_no_other_is_begun(cluster, receiver):
    answer = threading.Event()
    receiver.respond = lambda _: answer.wait(90) and Reply()
    cluster.configure(send_timeout=90)
    worker, *_ = cluster.serve("delivery", "scheduler", "proposal", "web")

    def dream(profile):
        cluster.put(profile, timezone="UTC", dreaming=dreaming(receiver))
        cluster.talk(1, profile)
        run_id = cluster.post("/runs", {"job": "dreaming"}, profile)["run_id"]
        return lambda: cluster.get(f"/runs/{run_id}", profile)["reason"]

    first = dream("first")
    eventually(lambda: receiver.letters, what="the send")
    worker.terminate()
    eventually(lambda: "Warm shutdown" in cluster.logs)
    second = dream("second")
    eventually(lambda: second() == "awaiting_send", what="the second handoff")
    assert worker.poll() is None

    answer.set()
    assert worker.wait(90) == 0
    assert (first(), second()) == ("sent", "awaiting_send")
    assert len(receiver.letters) == 1
