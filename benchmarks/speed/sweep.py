"""One sweep of every service, with nothing due."""

import statistics
from contextlib import ExitStack
from functools import partial

from benchmarks.speed.report import Report
from benchmarks.speed.stage import DREAMING, Servers, Stage, seconds_of
from teddy.queues import Service
from teddy.queues.worker import sweep_once
from teddy_cli.workers import duty


def measure(servers: Servers, report: Report) -> None:
    with ExitStack() as stack:
        stages = {}
        for count in map(report.size, (1_000, 100_000)):
            stages[f"{count:,} profiles, ms"] = stage = stack.enter_context(servers.stage())
            stage.populate(count, **DREAMING)
            stage.sql("UPDATE profiles SET dreaming_due_at = now() + interval '1 day'")
            stage.settle()
        few, many = report.medians(
            lambda: {label: _milliseconds(stage) for label, stage in stages.items()}
        ).values()
    report.at_most("a hundred times the profiles", many / few, 2)


def _milliseconds(stage: Stage) -> float:
    return 1_000 * statistics.median(seconds_of(partial(_sweep, stage)) for _ in range(25))


def _sweep(stage: Stage) -> None:
    for service in Service:
        sweep_once(duty(service), stage.runtime)
