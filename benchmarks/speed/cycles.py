"""Whole scene cycles a second: claim, HTTP model call, import, projection."""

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


class Shape(NamedTuple):
    """How DBOS is run."""

    processes: int
    workflows: int
    """At once, in each process."""
    poll_seconds: float

    def __str__(self) -> str:
        return f"{self.processes} x {self.workflows}, polling every {self.poll_seconds} s"


_SHAPES = {
    1: [Shape(2, 2, 0.01), Shape(2, 4, 0.05), Shape(2, 8, 0.1), Shape(4, 4, 0.1)],
    SET_SIZE: [Shape(2, 1, 0.01), Shape(2, 2, 0.05), Shape(2, 4, 0.1)],
}
"""By the profiles in a workflow."""


def measure(servers: Servers, report: Report, *, memory: bool = False) -> None:
    """With `memory` all sides file an answer's lore, and Teddy alone also reads and indexes."""
    count = report.size(5_000)
    counts = {1: report.size(500), SET_SIZE: count}
    with model(lore=memory) as instant:

        def dbos(set_size: int, shape: Shape, part: int = 1) -> float:
            return _dbos(servers, instant, max(counts[set_size] // part, 1), set_size, shape)

        best = {}
        for set_size, shapes in _SHAPES.items():
            tried = {shape: dbos(set_size, shape, part=3) for shape in shapes}
            for shape, rate in tried.items():
                report.say(f"DBOS on a third, sets of {set_size}, {shape}", rate)
            best[set_size] = max(tried, key=tried.__getitem__)
        teddy, single, batched, floor = report.medians(
            lambda: {
                "Teddy, two proposal workers of 100 slots": _teddy(servers, instant, count, memory),
                "DBOS, a workflow a profile": dbos(1, best[1]),
                "DBOS, a workflow a set": dbos(SET_SIZE, best[SET_SIZE]),
                "bare SQL, a transaction a set": _bare(servers, instant, count // 2),
            }
        ).values()
    report.at_least("Teddy against DBOS", teddy / single, 15)
    report.at_least("Teddy against DBOS in sets", teddy / batched, 1.25)
    report.at_least("% of bare SQL", 100 * teddy / floor, 45)


def _teddy(servers: Servers, instant: Model, count: int, memory: bool) -> float:
    reader = "embedded" if memory else "off"
    with servers.stage(model_url=instant.url, memory_reader=reader, **FULL_SPEED) as stage:
        stage.populate(count)
        stage.serve("scheduler", "proposal", "proposal", "heartbeat", "status")
        if memory:
            stage.give_memory_a_backlog()
        stage.sql("UPDATE profiles SET ambient_due_at = now()")
        rate = _rate(stage, count, partial(stage.runtime.nudge, Service.SCHEDULER))
        assert not memory or stage.sql("SELECT count(*) FROM readings"), "Memory did not work"
        return rate


def _dbos(servers: Servers, instant: Model, count: int, set_size: int, shape: Shape) -> float:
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
        sets = split(range(1, count + 1), set_size)
        rival.enqueue(stage.database_url, sets)  # Not counted against it.
        return _rate(stage, count, lambda: [worker.stdin.close() for worker in workers])


def _rate(stage: Stage, count: int, begin: Callable[[], object]) -> float:
    """From the first row in the ledger to the last in the history."""
    begin()
    published = "SELECT count(*) FROM history WHERE job = 'ambient' AND category = 'published'"
    until(lambda: stage.sql(published) == count)
    began = stage.sql("SELECT min(queued_at) FROM executions")
    return count / (datetime.now(UTC) - began).total_seconds()


def _bare(servers: Servers, instant: Model, count: int) -> float:
    """Records the statements of the cycles, and times only their replay, on one connection."""
    statements: list[tuple[str, object]] = []
    with servers.stage(model_url=instant.url) as stage:
        stage.populate(count)
        db, settings = stage.runtime.db, stage.runtime.settings
        with servers.twin(stage) as twin_url, psycopg.connect(twin_url) as twin:
            event.listen(db.engine, "before_cursor_execute", lambda *a: statements.append(a[2:4]))
            event.listen(db.engine, "commit", lambda _: statements.append(("COMMIT", None)))
            for ids in split(range(1, count + 1), SET_SIZE):
                with db.write() as tx:
                    calls = cycle.claim(settings, tx, ids)
                answers = {call.run_id: instant.answer(call.request) for call in calls}
                with db.write() as tx:
                    cycle.publish(settings, tx, ids, answers)
                with db.write() as tx:
                    cycle.project(tx, list(answers))
            seconds = seconds_of(lambda: [twin.execute(*each).close() for each in statements])
            assert twin.execute("SELECT count(*) FROM scenes").fetchone() == (count,)
    return count / seconds
