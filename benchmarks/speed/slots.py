"""How busy the model slots are kept when a call takes a second."""

import time

from benchmarks.speed.model import Model, model
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, until
from teddy.queues import Service

SLOTS = 16
SECONDS = 10
_RAMP_SECONDS = 4


def measure(servers: Servers, report: Report) -> None:
    one, four, hung = report.medians(
        lambda: {
            "calls in flight, one worker of 16 slots": _in_flight(servers, 1),
            "calls in flight, four workers": _in_flight(servers, 4),
            "other calls in flight, one worker, while one call hangs": _in_flight(servers, 1, 3),
        }
    ).values()
    report.at_least("% of slots busy, one worker", 100 * one / SLOTS, 90)
    report.at_least("% of slots busy, four workers", 100 * four / (4 * SLOTS), 90)
    report.at_least("four workers against one", four / one, 3.6)
    report.at_least("% of the other slots busy while one call hangs", 100 * hung / (SLOTS - 1), 90)


def _in_flight(servers: Servers, workers: int, hanging_call: int = -1) -> float:
    with model(1, hanging_call) as slow, servers.stage(model_url=slow.url) as stage:
        stage.populate(workers * SLOTS * (SECONDS + _RAMP_SECONDS + 4))
        stage.serve("scheduler", "heartbeat", "status", *["proposal"] * workers)
        stage.sql("UPDATE profiles SET ambient_due_at = now()")
        stage.runtime.nudge(Service.SCHEDULER)
        until(slow.calls)
        time.sleep(_RAMP_SECONDS)
        began = time.time()
        time.sleep(SECONDS + 1.5)
        return _mean_in_flight(slow, began, began + SECONDS)


def _mean_in_flight(served: Model, began: float, ended: float) -> float:
    """By the model's own log, and counting only calls that it answered."""
    spans = (min(end, ended) - max(start, began) for start, end in served.calls() if end)
    return sum(span for span in spans if span > 0) / (ended - began)
