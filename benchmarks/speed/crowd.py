"""A Dreaming slot that every profile shares. Each passes its gates and calls the model."""

import time

from benchmarks.speed.model import model
from benchmarks.speed.report import Report
from benchmarks.speed.stage import DREAMING, FULL_SPEED, Servers, Stage, until
from teddy.queues import Service

_NOT_EXACTLY_ONE = """
    SELECT count(*) FROM profiles LEFT JOIN (
        SELECT profile_id, count(*) AS receipts FROM receipts GROUP BY profile_id
    ) AS counted ON profile_id = id WHERE receipts IS DISTINCT FROM 1
"""
_DREAMING_LEFT = """
    SELECT EXISTS (SELECT FROM profiles WHERE dreaming_due_at < now())
        OR EXISTS (
            SELECT FROM executions WHERE state IN ('queued', 'running') AND job = 'dreaming'
        )
"""
_SLOWEST_SCENE = """
    SELECT extract(epoch FROM max(published_at - queued_at))
    FROM executions JOIN scenes ON run_id = id
"""


def measure(servers: Servers, report: Report) -> None:
    few, many = map(report.size, (1_000, 10_000))
    figures = report.medians(lambda: _slot(servers, few) | _slot(servers, many))
    ratio = figures[f"{many:,} profiles, s"] / figures[f"{few:,} profiles, s"]
    report.at_most("ten times the profiles", ratio, 12)


def _slot(servers: Servers, count: int) -> dict[str, float]:
    with model() as instant, servers.stage(model_url=instant.url, **FULL_SPEED) as stage:
        stage.populate(count, **DREAMING)
        stage.serve("scheduler", "proposal", "proposal", "heartbeat", "delivery", "status")
        stage.sql("UPDATE profiles SET dreaming_due_at = now()")
        began, scenes = time.perf_counter(), 0
        while stage.sql(_DREAMING_LEFT):
            scenes += 1
            _make_ambient_due(stage, profile_id=scenes)
            time.sleep(0.5)
        until(lambda: not stage.sql("SELECT EXISTS (SELECT FROM changes)"))
        seconds = time.perf_counter() - began

        until(lambda: stage.sql("SELECT count(*) FROM scenes") == scenes, seconds=60)
        assert stage.sql(_NOT_EXACTLY_ONE) == 0, "a profile has no receipt, or several"
        assert len(instant.calls()) == count + scenes, "a run made no model call, or several"
        return {
            f"{count:,} profiles, s": seconds,
            f"{count:,} profiles, Ambient's slowest scene meanwhile, s": float(
                stage.sql(_SLOWEST_SCENE)
            ),
        }


def _make_ambient_due(stage: Stage, profile_id: int) -> None:
    stage.sql("UPDATE profiles SET ambient_due_at = now() WHERE id = :id", id=profile_id)
    stage.runtime.nudge(Service.SCHEDULER)
