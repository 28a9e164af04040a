"""Every service as a real process, on a PostgreSQL and a Redis that exist for this run alone."""

import socket
import sys
import threading
import time
from datetime import UTC, datetime

import httpx2
import kombu.exceptions
import redis
from celery import Celery
from sqlalchemy import func, select

from teddy.db.database import Database
from teddy.queues import Service
from teddy.runs import last_active
from teddy.runs.tables import executions
from tests.chaos.witnesses import MoodyModel, MoodyReceiver
from tests.support.cluster import Cluster
from tests.support.servers import Postgres, Redis, eventually

SERVICES = [*(service.value for service in Service), "web"]
_DOUBLED = ["proposal", "delivery"]
"""So that one of them can wake up late, to find that the other has gone on."""
SETTINGS = {"sweep_interval": 2, "model_timeout": 4, "send_timeout": 4, "claim_lifetime": 10}
_RECOVERY_SECONDS = 240
_STALE_CONNECTION = (redis.ConnectionError, kombu.exceptions.OperationalError)


class Replica:
    def __init__(self, cluster, service):
        self._cluster, self.service = cluster, service
        self.start()

    def __repr__(self):
        return f"{self.service} ({self.log.name})"

    def start(self):
        self.log = self._cluster.folder / f"{len(self._cluster.processes):03}.log"
        self.process = self._cluster.start("teddy", "serve", self.service)

    @property
    def refused_to_start(self):
        """Which is what a service does when it comes up while the database is away."""
        return self.process.poll() == 1 and self.log.read_text().startswith("teddy: cannot")


class Rig:
    def __init__(self, stack, folder):
        self.postgres, self.redis = Postgres(fsync=True), Redis()
        self.model, self.receiver = MoodyModel(), MoodyReceiver()
        for server in (self.postgres, self.redis, self.model, self.receiver):
            reserve(stack, server.port)
            stack.enter_context(server)
        url = self.postgres.url(self.postgres.create())
        urls = {"database_url": url, "broker_url": self.redis.url, "model_url": self.model.url}
        self.cluster = stack.enter_context(Cluster(folder, **urls, **SETTINGS))
        reserve(stack, self.cluster.api.base_url.port)
        self.db = Database(url)
        stack.callback(self.db.close)

        # Services start again and again, and without bytecode each start takes three times as long.
        self.cluster.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.cluster.teddy("migrate")
        self.starting, self.starts_refused = threading.Lock(), 0
        self.replicas = [Replica(self.cluster, service) for service in SERVICES + _DOUBLED]
        self.await_recovery()

    def now(self):
        return datetime.now(UTC)

    def calm_down(self):
        pass

    def runs(self):
        with self.db.read() as tx:
            return tx.execute(select(func.count()).select_from(executions)).scalar()

    def await_recovery(self):
        """Until each process has done new work. Says how long that took.

        A worker can be alive and consume nothing, and its twin or a later kill would hide that.
        """
        began = time.monotonic()
        with self.db.read() as tx:
            since = tx.now()
        first_counts, idle = {}, set(self.replicas)

        def all_work():
            self._revive()
            counts = self._tasks_taken()
            with self.db.read() as tx:
                swept = {service for service, at in last_active.latest(tx).items() if at > since}
            for replica in list(idle):
                pid = replica.process.pid
                if replica.service == "web":
                    works = self._web_is_ready()
                else:
                    took_more = pid in counts and counts[pid] > first_counts.setdefault(
                        pid, counts[pid]
                    )
                    works = took_more and replica.service in swept
                if works:
                    idle.remove(replica)
            time.sleep(0.5 if idle else 0)
            return not idle

        eventually(all_work, _RECOVERY_SECONDS, idle, tolerating=_STALE_CONNECTION)
        return time.monotonic() - began

    def _revive(self):
        for replica in self.replicas:
            if replica.refused_to_start:
                self.starts_refused += 1
                replica.start()
            assert replica.process.poll() is None, f"{replica} ended by itself"

    def _tasks_taken(self):
        """By process id, as the workers themselves report it.

        Twins get a sweep each. At the beat's even pace, Redis can give all to the same one.
        """
        with Celery(broker=self.redis.url, set_as_current=False) as app:
            for queue in [Service(service).queue for service in _DOUBLED] * 2:
                app.send_task(f"{queue}.sweep", queue=queue, expires=2)
            stats = app.control.inspect(limit=len(self.replicas) - 1).stats() or {}
        return {each["pid"]: sum(each["total"].values()) for each in stats.values()}

    def _web_is_ready(self):
        try:
            return self.cluster.api.get("/readyz").is_success
        except httpx2.TransportError:
            return False


def reserve(stack, port):
    """Keeps other programs off the port while its server is down. Only Linux lets both bind."""
    if sys.platform == "linux":
        holder = stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", port))
