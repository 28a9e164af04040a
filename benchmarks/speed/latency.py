"""From an answer being stored to its scene being readable, on a quiet system."""

import statistics
import time

import psycopg

from benchmarks.speed import hop
from benchmarks.speed.model import model
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage
from teddy.queues import Service

_WARM_UP = 10
_QUIET_SECONDS = 0.05
_SINCE_STORED = """
    SELECT extract(epoch FROM clock_timestamp() - outputs.stored_at)
    FROM scenes JOIN outputs USING (run_id) WHERE scenes.profile_id = %s
"""


def measure(servers: Servers, report: Report) -> None:
    hop_median, hop_p95, _, p95 = report.medians(
        lambda: _sample(servers, report.size(100) + _WARM_UP)
    ).values()
    report.say("p95, in a bare hop's p95", p95 / hop_p95)
    report.at_most("p95, in median bare hops", p95 / hop_median, 10)


def _sample(servers: Servers, count: int) -> dict[str, float]:
    with model() as instant, servers.stage(model_url=instant.url) as stage:
        stage.populate(count)
        stage.serve("scheduler", "proposal", "heartbeat", "status")
        with (
            hop.worker(servers.redis.url) as time_a_hop,
            psycopg.connect(stage.database_url, autocommit=True) as reader,
        ):
            hops, waits = [], []
            for profile_id in range(1, count + 1):
                time.sleep(_QUIET_SECONDS)
                hops.append(1_000 * time_a_hop())
                time.sleep(_QUIET_SECONDS)
                waits.append(1_000 * _time_a_scene(stage, reader, profile_id))
    return _spread("bare Celery hop", hops) | _spread("stored to readable", waits)


def _time_a_scene(stage: Stage, reader: psycopg.Connection, profile_id: int) -> float:
    """The clock starts before the answer's commit, and stops when an outsider sees the scene."""
    stage.sql("UPDATE profiles SET ambient_due_at = now() WHERE id = :id", id=profile_id)
    stage.runtime.nudge(Service.SCHEDULER)
    while not (row := reader.execute(_SINCE_STORED, [profile_id]).fetchone()):
        time.sleep(0.001)
    return float(row[0])


def _spread(name: str, times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times[_WARM_UP:], n=20, method="inclusive")
    return {f"{name}, median ms": cuts[9], f"{name}, p95 ms": cuts[18]}
