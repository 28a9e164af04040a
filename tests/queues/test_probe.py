"""`teddy probe` beside real workers, on real Redis and PostgreSQL."""

import socket
import time
from contextlib import contextmanager

import psycopg
import pytest
from celery import Celery

from teddy.queues import Service
from teddy.queues.broker import Broker
from teddy.settings import Settings
from tests.support.servers import eventually

QUEUE = Service.HEARTBEAT.queue
UNANSWERED = "has not answered its own echo"


class Replica:
    """A heartbeat worker with a probe file of its own."""

    def __init__(self, cluster, name, command=("teddy", "serve", "heartbeat")):
        self.cluster, self.file = cluster, cluster.folder / name
        cluster.configure(probe_file=self.file)
        self.process = cluster.start(*command)

    def await_answers(self, count=3):
        for _ in range(count):
            since = time.time()
            eventually(
                lambda since=since: self.file.stat().st_mtime > since,
                what="an answer",
                tolerating=FileNotFoundError,
            )

    def await_complaints(self, count=3):
        """Returns the time of the last answer, which must not move meanwhile."""
        self._await_more(2)
        last = self.file.stat().st_mtime
        self._await_more(count)
        assert self.file.stat().st_mtime == last
        return last

    def probe(self, *options):
        self.cluster.configure(probe_file=self.file)
        return self.cluster.teddy("probe", *options, check=False)

    def _await_more(self, count):
        wanted = self.cluster.logs.count(UNANSWERED) + count
        eventually(lambda: self.cluster.logs.count(UNANSWERED) >= wanted, what="complaints")


@pytest.fixture
def cluster(cluster):
    cluster.configure(sweep_interval=0.3)
    return cluster


def test_a_replica_that_stops_consuming_fails_and_its_idle_twin_passes(cluster, redis):
    idle, deaf = Replica(cluster, "idle"), Replica(cluster, "deaf")
    idle.await_answers()  # No scheduler runs, so nothing at all comes on the service's queue.
    deaf.await_answers()

    with Celery(broker=redis.url, set_as_current=False) as app:
        only_it = [f"heartbeat-{deaf.process.pid}@{socket.gethostname()}"]
        eventually(lambda: app.control.cancel_consumer(QUEUE, destination=only_it, reply=True))
    last = deaf.await_complaints()
    idle.await_answers()

    failed = deaf.probe("--within", time.time() - last)
    assert (failed.returncode, deaf.process.poll()) == (1, None)
    assert failed.stderr.startswith("teddy: the worker has not answered for")
    assert idle.probe().returncode == 0


def test_an_outage_of_the_broker_is_not_held_against_a_worker(cluster, redis):
    replica = Replica(cluster, "alive")
    replica.await_answers(1)
    redis.stop()
    replica.await_answers()
    redis.start()
    replica.file.unlink()  # Only a real answer brings it back.
    replica.await_answers()


def test_a_worker_that_never_reached_its_broker_is_not_ready(cluster, redis):
    redis.stop()
    (cluster.folder / "alive").touch()
    replica = Replica(cluster, "alive")
    eventually(lambda: "Cannot connect" in cluster.logs, what="a refused connection")
    assert "has not begun to consume" in replica.probe().stderr

    replica.process.terminate()
    assert replica.process.wait(90) == 0


HANGING_WORKER = """
import time
from pathlib import Path
from teddy.queues import Service
from teddy.workers.tasks import Duty, celery_app

def work(runtime, _):
    while True:
        if not Path("hang").exists():
            with runtime.db.write() as tx:
                tx.now()
        Path("working").touch()
        time.sleep(0.02)

app = celery_app(Duty(Service.HEARTBEAT, nudge=work, sweep=print, threads=1))
app.worker_main(["worker", "--without-mingle"])
"""


def test_a_full_pool_passes_while_it_gets_on_or_the_database_is_away(
    cluster, redis, postgres, postgresql_url
):
    replica = Replica(cluster, "alive", ["python", "-c", HANGING_WORKER])
    replica.await_answers(1)
    Broker(Settings(broker_url=redis.url)).nudge(Service.HEARTBEAT)
    eventually((cluster.folder / "working").exists)
    replica.await_answers()

    (cluster.folder / "hang").touch()
    replica.await_complaints()
    with refusing_connections(postgres, postgresql_url.rpartition("/")[2]):
        replica.await_answers()


@contextmanager
def refusing_connections(postgres, database):
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        yield
        connection.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")


def test_a_probe_with_no_file_to_read_names_the_setting(embedded):
    done = embedded.teddy("probe", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("teddy: set TEDDY_PROBE_FILE")
