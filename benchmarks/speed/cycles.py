"""Whole scene cycles a second: claim, HTTP model call, import, projection."""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import psycopg
from sqlalchemy import event

from benchmarks.speed import cycle, rival
from benchmarks.speed.model import Model, model
from benchmarks.speed.report import Report
from benchmarks.speed.stage import FULL_SPEED, Servers, Stage, seconds_of, until
from teddy.db.sets import SET_SIZE, split
from teddy.queues import Service
from tests.support.stand_ins import proposal


class Shape(NamedTuple):
    """How DBOS is run."""

    processes: int
    workflows: int
    """At once, in each process."""
    poll_seconds: float

    def __str__(self) -> str:
        return f"{self.processes} x {self.workflows}, polling every {self.poll_seconds} s"


_SHAPES = [
    Shape(*each) for each in [(2, 2, 0.01), (2, 4, 0.05), (2, 8, 0.1), (2, 32, 0.25), (4, 4, 0.1)]
]


def measure(servers: Servers, report: Report) -> None:
    count = report.size(5_000)
    with model() as instant, model(lore=False) as without_lore:
        tried = {}
        for shape in _SHAPES:
            tried[shape] = _dbos(servers, instant, count // 10, shape)
            report.say(f"DBOS on a tenth, {shape}", tried[shape])
        best = max(tried, key=tried.__getitem__)
        teddy, _, _, dbos, *_ = report.medians(
            lambda: {
                "Teddy, two proposal workers of 100 slots": _teddy(
                    servers, instant, count, **FULL_SPEED
                ),
                "the same, with no lore to file": _teddy(
                    servers, without_lore, count, **FULL_SPEED
                ),
                "Teddy, two of the default 16": _teddy(servers, instant, count),
                f"DBOS, not batched, {best}": _dbos(servers, instant, count // 5, best),
                "bare SQL, one profile a transaction": _bare(servers, instant, count // 5, 1),
                "bare SQL, 50 a transaction": _bare(servers, instant, count, SET_SIZE),
            }
        ).values()
    report.at_least("Teddy against DBOS", teddy / dbos, 3)


def _teddy(servers: Servers, instant: Model, count: int, **settings: object) -> float:
    with servers.stage(model_url=instant.url, **settings) as stage:
        stage.populate(count)
        stage.serve("scheduler", "proposal", "proposal", "heartbeat", "status")
        stage.sql("UPDATE profiles SET ambient_due_at = now()")
        return _rate(stage, count, partial(stage.runtime.nudge, Service.SCHEDULER))


def _dbos(servers: Servers, instant: Model, count: int, shape: Shape) -> float:
    with servers.stage(model_url=instant.url) as stage, ExitStack() as stack:
        stage.populate(count)
        workers = []
        for _ in range(shape.processes):
            worker = subprocess.Popen(
                [sys.executable, "-m", rival.__name__, *map(str, shape[1:])],
                env=stage.cluster.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            worker.stdout.readline()
            workers.append(worker)
        rival.enqueue(stage.database_url, range(1, count + 1))  # Not counted against it.
        return _rate(stage, count, lambda: [worker.stdin.close() for worker in workers])


def _rate(stage: Stage, count: int, begin: Callable[[], object]) -> float:
    """From the first row in the ledger to the last in the history."""
    begin()
    published = "SELECT count(*) FROM history WHERE category = 'published'"
    until(lambda: stage.sql(published) == count)
    began = stage.sql("SELECT min(queued_at) FROM executions")
    return count / (datetime.now(UTC) - began).total_seconds()


def _bare(servers: Servers, instant: Model, count: int, set_size: int) -> float:
    """Records the statements of the cycles, and times only their replay, on one connection."""
    statements: list[tuple[str, object]] = []
    with servers.stage(model_url=instant.url) as stage:
        stage.populate(count)
        db, settings = stage.runtime.db, stage.runtime.settings
        with servers.twin(stage) as twin_url, psycopg.connect(twin_url) as twin:
            event.listen(db.engine, "before_cursor_execute", lambda *a: statements.append(a[2:4]))
            event.listen(db.engine, "commit", lambda _: statements.append(("COMMIT", None)))
            for ids in split(range(1, count + 1), set_size):
                with db.write() as tx:
                    calls = cycle.claim(settings, tx, ids)
                packets = {call.run_id: json.loads(call.request.data) for call in calls}
                answers = {id: json.dumps(proposal(packet)) for id, packet in packets.items()}
                with db.write() as tx:
                    cycle.publish(settings, tx, ids, answers)
                with db.write() as tx:
                    cycle.project(tx, list(answers))
            seconds = seconds_of(lambda: [twin.execute(*each).close() for each in statements])
            assert twin.execute("SELECT count(*) FROM scenes").fetchone() == (count,)
    return count / seconds
