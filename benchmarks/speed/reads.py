"""Pages over HTTP, with a short past and with a long one."""

import statistics
from contextlib import ExitStack
from functools import partial

from benchmarks.speed.past import add_past
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage, seconds_of

_PROFILES = 100
_PAGES = {
    "a history page": "/v1/profiles/owner-7/history",
    "a scene": "/v1/profiles/owner-7/scene",
    "the fleet page": "/fleet",
}


def measure(servers: Servers, report: Report) -> None:
    with ExitStack() as stack:
        stages = {}
        for runs in map(report.size, (10_000, 1_000_000)):
            stages[runs] = stage = stack.enter_context(servers.stage())
            stage.populate(_PROFILES)
            add_past(stage, runs)
            stage.serve("web")
        for name, path in _PAGES.items():
            few, many = report.medians(partial(_sample, stages, name, path)).values()
            report.at_most(f"{name}, a hundred times the runs", many / few, 2)


def _sample(stages: dict[int, Stage], name: str, path: str) -> dict[str, float]:
    def milliseconds(stage: Stage) -> float:
        def read() -> None:
            stage.cluster.api.get(path).raise_for_status()

        return 1_000 * statistics.median(seconds_of(read) for _ in range(50))

    return {f"{name}, {runs:,} runs, ms": milliseconds(stage) for runs, stage in stages.items()}
