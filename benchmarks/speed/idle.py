"""`teddy up` with nothing to do, after a scene, a reading and a recall, for one sweep interval."""

import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers
from tests.support.cluster import Cluster
from tests.support.servers import eventually


def measure(_: Servers, report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        up = psutil.Process(cluster.up().pid)
        cluster.talk(5)
        cluster.talk(user="I am allergic to penicillin.")
        cluster.await_scene()
        eventually(lambda: not cluster.get("/status")["memory"]["unread"])
        assert cluster.post("/recall", {"query": "allergies"})["lore"]
        processes = [up, *up.children(recursive=True)]
        resident, _proportional, share = report.medians(
            lambda: _sample(processes, report.size(60))
        ).values()
    report.at_most("MB in all", resident, 600)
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
