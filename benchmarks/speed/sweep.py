"""One sweep of every service, with nothing due."""

import statistics
from contextlib import ExitStack
from functools import partial

from benchmarks.speed.past import add_past
from benchmarks.speed.report import Report
from benchmarks.speed.stage import DREAMING, Servers, Stage, seconds_of
from teddy.queues import Service
from teddy.workers.tasks import sweep_once
from teddy_cli.workers import duty

# Status audits 500 runs in each sweep, which would hide the growth of any other.
_SWEEPS = {
    "all services": list(Service),
    "all but status": [each for each in Service if each is not Service.STATUS],
}


def measure(servers: Servers, report: Report) -> None:
    with ExitStack() as stack:
        stages = {}
        for count in map(report.size, (1_000, 100_000)):
            stages[count] = stage = stack.enter_context(servers.stage())
            stage.populate(count, **DREAMING)
            stage.sql("UPDATE profiles SET dreaming_due_at = now() + interval '1 day'")
            add_past(stage, runs=count)
        for name in _SWEEPS:
            few, many = report.medians(partial(_sample, stages, name)).values()
            report.at_most(f"{name}, a hundred times the profiles", many / few, 2)


def _sample(stages: dict[int, Stage], name: str) -> dict[str, float]:
    def milliseconds(stage: Stage) -> float:
        def sweep() -> None:
            for service in _SWEEPS[name]:
                sweep_once(duty(service), stage.runtime)

        return 1_000 * statistics.median(seconds_of(sweep) for _ in range(25))

    return {f"{name}, {n:,} profiles, ms": milliseconds(stage) for n, stage in stages.items()}
