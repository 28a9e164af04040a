"""Prometheus's view of the fleet. It is read from the database, so every replica says the same."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import product

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from teddy.contracts.runs import Category, Job
from teddy.contracts.status import Fleet, Tally
from teddy.operations import status
from teddy_web.access import METRICS, Teddy

router = APIRouter(tags=["health"])


@router.get("/metrics", dependencies=[METRICS], response_class=Response)
def metrics(teddy: Teddy) -> Response:
    """Gauges in Prometheus's text format. No label names a profile."""
    gauges = _Gauges(status.fleet(teddy), status.totals(teddy))
    return Response(generate_latest(gauges), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Gauges(Collector):
    fleet: Fleet
    totals: list[Tally]

    def collect(self) -> Iterator[Gauge]:
        fleet = self.fleet
        queued = Gauge("teddy_queued_runs", "Runs that wait for a model slot.", labels=["job"])
        for job, count in fleet.backlog.queued.items():
            queued.add_metric([job], count)
        yield queued
        yield Gauge(
            "teddy_oldest_waiting_seconds",
            "How long work has waited for dispatch, a model slot, the heartbeat or a send.",
            self._age(fleet.backlog.oldest_since or fleet.now),
        )
        yield Gauge(
            "teddy_breaker_open",
            "1 while the model's endpoint is down or refuses the key.",
            fleet.breaker_opened_at is not None,
        )
        yield Gauge(
            "teddy_paused", "1 while all profiles are paused.", fleet.paused_until is not None
        )
        yield Gauge(
            "teddy_integrity_failures",
            "Handoffs and batches that wait for an operator to resolve them.",
            fleet.integrity_failures,
        )
        yield Gauge(
            "teddy_projection_lag_seconds",
            "The age of the oldest change that the history does not show.",
            fleet.projection.lag_seconds,
        )
        yield self._sweep_ages()
        yield self._runs()

    def _sweep_ages(self) -> Gauge:
        ages = Gauge(
            "teddy_service_last_sweep_age_seconds",
            "Since the service last finished a sweep; infinite if it never has.",
            labels=["service"],
        )
        for each in self.fleet.services:
            ages.add_metric([each.service], self._age(each.swept_at) if each.swept_at else math.inf)
        return ages

    def _runs(self) -> Gauge:
        counts = Counter[tuple[Job, Category]]()
        for tally in self.totals:
            counts[tally.job, tally.category] += tally.runs
        runs = Gauge("teddy_runs", "Runs in the history.", labels=["job", "category"])
        names = dict.fromkeys([*Job, *self.fleet.backlog.queued])
        for labels in product(names, Category):  # Zeros too, or a series' first rise goes unseen.
            if counts[labels] or "unknown" not in labels:
                runs.add_metric(labels, counts[labels])
        return runs

    def _age(self, moment: datetime) -> float:
        return max((self.fleet.now - moment).total_seconds(), 0)
