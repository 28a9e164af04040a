"""Reminders of as many profiles, all due at one moment, and the sweep while none is."""

import statistics
import time

from benchmarks.speed.model import model
from benchmarks.speed.report import Report
from benchmarks.speed.stage import DREAMING, Servers, seconds_of, until
from teddy.contracts.runs import Job
from teddy.runs import jobs
from teddy_scheduler.dispatch import dispatch_job

_SET = """
    INSERT INTO reminders (profile_id, text, set_at, at, due_at, is_reply)
    SELECT id, 'pay rent', now(), now() + '1 day', now() + '1 day', false FROM profiles
"""


def measure(servers: Servers, report: Report) -> None:
    count = report.size(10_000)
    figures = report.medians(lambda: _sample(servers, count))
    report.at_most("until the last has left, s", figures["all sent, s"], 120)


def _sample(servers: Servers, count: int) -> dict[str, float]:
    with model() as receiver, servers.stage(memory_reader="off") as stage:
        channel = DREAMING["dreaming"]["channel"] | {"url": receiver.url, "confirm": "ack"}
        stage.populate(count, timezone="UTC", dreaming={"channel": channel})

        def sweep() -> float:
            job = jobs.named(Job.REMINDER)
            times = (seconds_of(lambda: dispatch_job(stage.runtime, job)) for _ in range(200))
            return 1_000 * statistics.median(times)

        without = sweep()
        stage.sql(_SET)
        stage.settle()
        waiting = sweep()
        stage.serve("scheduler", "delivery", "status")
        stage.sql("UPDATE reminders SET at = now(), due_at = now()")
        began = time.time()
        until(
            lambda: stage.sql("SELECT count(*) FROM handoffs WHERE delivery = 'sent'") == count, 2
        )
        until(lambda: not stage.sql("SELECT count(*) FROM reminders"), 2)
        calls = receiver.calls()
        assert len(calls) == count, "one was sent twice"
        return {
            "a sweep with none set, ms": without,
            "a sweep with none due, ms": waiting,
            "all sent, s": calls[-1][0] - began,
        }
