"""Filing many statements that all bear on one another, and a neighbour's post meanwhile."""

import itertools
import sqlite3
import statistics
import string
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, seconds_of
from tests.support.cluster import Cluster
from tests.support.world import exchanges

_AN_EXCHANGE = 50
_PAUSE = 0.1


def measure(servers: Servers, report: Report) -> None:
    few = report.size(500)
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        cluster.up()
        cluster.put("neighbour")
        cluster.talk(profile="neighbour")
        cluster.await_scene("neighbour")
        for sentence in ("I work at {}.", "I am allergic to {}."):
            print(f"  {sentence.format('‹name›')}")
            figures = report.medians(partial(_sample, cluster, sentence, few))
            short, long, quiet, busy, _ = figures.values()
            report.at_most("ten times the statements, against the few", long / short, 12)
            report.at_most("the neighbour's post, against quiet", busy / quiet, 3)


def _sample(cluster: Cluster, sentence: str, few: int) -> dict[str, float]:
    quiet = [_neighbours_post(cluster) for _ in range(30)]
    short, _ = _file(cluster, sentence, few)
    long, busy = _file(cluster, sentence, 10 * few)
    return {
        f"{few:,} statements, s": short,
        f"{10 * few:,} statements, s": long,
        "the neighbour's post, quiet, ms": statistics.median(quiet),
        "the neighbour's post meanwhile, ms": statistics.median(busy),
        "its slowest meanwhile, ms": max(busy),
    }


def _file(cluster: Cluster, sentence: str, count: int) -> tuple[float, list[float]]:
    """How long until all are in the field book, and the neighbour's times meanwhile."""
    cluster.put(name := f"busy-{time.monotonic_ns()}")
    names = (
        "Zo" + "".join(each) + "o" for each in itertools.product(string.ascii_lowercase, repeat=3)
    )
    posted, now = [], datetime.now(UTC)
    for hours in range(count // _AN_EXCHANGE, 0, -1):
        said = " ".join(map(sentence.format, itertools.islice(names, _AN_EXCHANGE)))
        posted += exchanges(1, now - timedelta(hours=hours), user=said)
    cluster.post("/messages", {"messages": posted}, name)
    began, times = time.perf_counter(), []
    while _unread(cluster, name):
        times.append(_neighbours_post(cluster))
    took = time.perf_counter() - began
    entries = cluster.get("/lore?state=all&limit=1000", name)["items"]
    assert len(entries) >= 0.9 * min(count, 1_000), "the statements were not filed"
    cluster.api.delete(f"/v1/profiles/{name}").raise_for_status()
    return took, times


def _unread(cluster: Cluster, name: str) -> int:
    query = """
        SELECT (SELECT count(*) FROM unread WHERE profile_id = p.id)
            + (SELECT count(*) FROM statements WHERE profile_id = p.id AND vector IS NULL)
        FROM profiles p WHERE name = ?"""
    with closing(sqlite3.connect(cluster.home / "teddy.db")) as database:
        return int(database.execute(query, [name]).fetchone()[0])


def _neighbours_post(cluster: Cluster) -> float:
    time.sleep(_PAUSE)
    return 1_000 * seconds_of(partial(cluster.talk, profile="neighbour"))
