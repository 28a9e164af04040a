"""Memory reads ten years of one owner under `teddy up`, while another profile asks for scenes."""

import statistics
import tempfile
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from benchmarks.memory import owners
from benchmarks.memory.context import buried, other_turns
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers
from teddy.contracts.ambient import Source
from teddy.models import encoders
from teddy.settings import Settings
from tests.support.cluster import Cluster
from tests.support.world import exchanges

_SCENES = 15
_A_POST = 250
_TEN_YEARS = timedelta(days=3_650)


@dataclass(frozen=True)
class _Running:
    cluster: Cluster
    processes: list[psutil.Process]

    def unread(self, profile: str) -> int:
        return self.cluster.get("/status", profile)["memory"]["unread"]

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self.processes) / 1e6


def measure(_: Servers, report: Report) -> None:
    owner = next(each for each in owners.load("development") if each.slug == "english-1-0")
    turns = buried(owner, other_turns(), report.size(2_000)).turns
    backlog = sorted((turn.source for turn in turns), key=lambda each: each.completed_at)
    bare, memory, early, late, *_, quiet, busy = report.medians(lambda: _sample(backlog)).values()
    report.at_least("% of the bare encoder's rate", 100 * memory / bare, 70)
    report.at_most("memory at the end, against after a tenth", late / early, 1.1)
    report.at_most("a new scene, in its quiet time", busy / quiet, 2)


def _sample(backlog: list[Source]) -> dict[str, float]:
    figures = {
        "bare encoder, both sides of a source, sources/s": _bare(backlog[: len(backlog) // 4])
    }
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        up = psutil.Process(cluster.up().pid)
        cluster.put("other", ambient={"min_interval": 0})
        _scene(cluster, 1)
        running = _Running(cluster, [up, *up.children(recursive=True)])
        quiet = [_scene(cluster, revision) for revision in range(2, _SCENES + 2)]
        figures |= _read(running, backlog)

        cluster.put("second")
        _post(cluster, "second", backlog)
        busy = [_scene(cluster, revision) for revision in range(_SCENES + 2, 2 * _SCENES + 2)]
        assert running.unread("second"), "the backlog ended before the scenes did"
    return figures | {
        "a new scene when quiet, median ms": 1_000 * statistics.median(quiet),
        "a new scene during a backlog, median ms": 1_000 * statistics.median(busy),
    }


def _bare(sources: list[Source]) -> float:
    encoder = encoders.for_memory(Settings(), fetch=True)
    began = time.perf_counter()
    for source in sources:
        encoder.read(source.user)
        encoder.read(source.assistant)
    return len(sources) / (time.perf_counter() - began)


def _read(running: _Running, backlog: list[Source]) -> dict[str, float]:
    """From the first post until all is in the field book and the index."""
    began, early, portraits = time.perf_counter(), 0.0, {}
    _post(running.cluster, "default", backlog)
    while unread := running.unread("default"):
        if not early and unread <= 0.9 * len(backlog):
            early = running.megabytes()
        portraits[time.perf_counter() - began] = running.cluster.get("/portrait")
        time.sleep(0.5)
    seconds, last = time.perf_counter() - began, running.cluster.get("/portrait")
    soon = portraits[max((at for at in portraits if at <= seconds / 10), default=min(portraits))]
    kept = set(soon["lore_ids"]) & set(last["lore_ids"])
    return {
        "Memory, read and indexed, sources/s": len(backlog) / seconds,
        "resident MB after a tenth": early,
        "resident MB at the end": running.megabytes(),
        "the portrait after a tenth of the time, characters": len(soon["text"]),
        "% of the last portrait's entries that it has": 100 * len(kept) / len(last["lore_ids"]),
    }


def _post(cluster: Cluster, profile: str, backlog: list[Source]) -> None:
    first, step = datetime.now(UTC) - _TEN_YEARS, _TEN_YEARS / len(backlog)
    posted = [
        message
        for n, source in enumerate(backlog)
        for message in exchanges(
            1,
            first + n * step,
            user=source.user,
            assistant=source.assistant,
            session=f"s{n // 4}",
        )
    ]
    for start in range(0, len(posted), 2 * _A_POST):
        cluster.post("/messages", {"messages": posted[start : start + 2 * _A_POST]}, profile)


def _scene(cluster: Cluster, revision: int) -> float:
    """Seconds from a post until its scene can be read."""
    time.sleep(0.4)
    began = time.perf_counter()
    cluster.talk(1, "other")
    while (cluster.get("/scene", "other")["revision"] or 0) < revision:
        time.sleep(0.02)
    return time.perf_counter() - began
