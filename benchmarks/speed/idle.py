"""`teddy up` with nothing to do and the encoders loaded, over one whole sweep interval."""

import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers
from tests.support.cluster import Cluster


def measure(_: Servers, report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        up = psutil.Process(cluster.up().pid)
        cluster.talk(5)
        cluster.await_scene()
        cluster.post("/recall", {"query": "the radio"})  # The web service loads its encoder now.
        processes = [up, *up.children(recursive=True)]
        resident, _proportional, share = report.medians(
            lambda: _sample(processes, report.size(60))
        ).values()
    report.at_most("MB in all", resident, 560)
    report.at_most("% of a core", share, 3)


def _sample(processes: list[psutil.Process], seconds: int) -> dict[str, float]:
    def busy_seconds() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    before = busy_seconds()
    time.sleep(seconds)
    memory = [each.memory_full_info() for each in processes]
    return {
        f"resident MB, summed over {len(processes)} processes": sum(m.rss for m in memory) / 1e6,
        "the same, counting shared pages once": sum(m.pss for m in memory) / 1e6,
        "processor time, % of a core": 100 * (busy_seconds() - before) / seconds,
    }
