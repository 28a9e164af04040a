"""What every benchmark stands on: real servers, a filled database, and real workers."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import Table, text

from teddy import schema
from teddy.contracts.messages import Message
from teddy.conversations import tables as conversation_tables
from teddy.memory.index.tables import indexes, source_index
from teddy.memory.reading.tables import reading_turns, unread
from teddy.operations import messages, profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.runtime import Runtime
from teddy.settings import Settings
from tests.support.cluster import Cluster
from tests.support.servers import Postgres, Redis, eventually
from tests.support.stand_ins import SECRET
from tests.support.world import exchanges

SOURCES = 5
FULL_SPEED = {"model_concurrency": 100}
"""With an instant model, slots only bound the size of a set."""
DREAMING = {
    "timezone": "UTC",
    "dreaming": {
        "quiet_hours": None,
        "channel": {"kind": "webhook", "url": "http://127.0.0.1/never-called", "secret": SECRET},
    },
}
_USER = "The old radio still hums, whichever station I pick. What should I try next? " * 2
_ASSISTANT = "A hum on every station points to the filter capacitor, so measure that first. " * 6


@dataclass(frozen=True)
class Stage:
    runtime: Runtime
    cluster: Cluster
    database_url: str

    def sql(self, statement: str, **values: object) -> Any:
        """The first value that it returns, if any."""
        with self.runtime.db.write() as tx:
            result = tx.execute(text(statement).bindparams(**values))
            return result.scalar() if result.returns_rows else None

    def populate(self, count: int, **settings: object) -> None:
        """So many profiles like the default one, each with five sources, and none due yet."""
        profiles.put(self.runtime, "default", settings)
        at = datetime.now(UTC) - timedelta(hours=1)
        posted = exchanges(SOURCES, at, user=_USER, assistant=_ASSISTANT)
        messages.post(self.runtime, "default", [Message(**each) for each in posted])
        self.sql("UPDATE profiles SET ambient_due_at = NULL, dreaming_due_at = NULL")
        own = {"id": "n + 1", "profile_id": "n + 1"}
        theirs = {"id": f"id + n * {SOURCES}", "session_id": "n + 1"}
        newest = f"newest_id + n * {SOURCES}"
        self.copy(profile_rows, count - 1, id="n + 1", name="'owner-' || n", newest_id=newest)
        self.copy(conversation_tables.sessions, count - 1, **own)
        self.copy(conversation_tables.sources, count - 1, **own | theirs)
        self.sql("UPDATE reading_turns SET due_at = NULL")
        self.sql("UPDATE indexes SET due_at = NULL")
        self.settle()

    def give_memory_a_backlog(self) -> None:
        """Every source of `populate` is to be read and indexed, from now."""
        times = self.sql("SELECT count(*) - 1 FROM profiles")
        own = {"profile_id": "n + 1"}
        self.copy(unread, times, **own, source_id=f"source_id + n * {SOURCES}")
        self.copy(source_index, times, **own, id=f"id + n * {SOURCES}")
        for turns in (reading_turns, indexes):
            self.copy(turns, times, **own)
            self.sql(f"UPDATE {turns.name} SET due_at = now()")

    def copy(self, table: Table, times: int, **expressions: str) -> None:
        """Copies all rows so many times. An expression may use `n`, the copy's number."""
        names = [column.name for column in table.c]
        values = ", ".join(expressions.get(name, f'"{name}"') for name in names)
        listed = ", ".join(f'"{name}"' for name in names)
        self.sql(
            f"INSERT INTO {table.name} ({listed}) SELECT {values}"
            f" FROM generate_series(1, {times}) AS n, {table.name} ORDER BY n"
        )
        if table.autoincrement_column is not None:
            sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
            self.sql(f"SELECT setval({sequence}, max(id)) FROM {table.name}")

    def settle(self) -> None:
        """Leaves the database as autovacuum would after a while."""
        with self.runtime.db.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM ANALYZE")
            connection.exec_driver_sql("CHECKPOINT")

    def serve(self, *services: str) -> None:
        """Starts the workers, and waits until they have nothing left to load."""
        started = [psutil.Process(each.pid) for each in self.cluster.serve(*services)]
        for service in set(services) - {"web"}:
            wanted = services.count(service)
            eventually(lambda s=service, n=wanted: self.cluster.consumers(f"teddy.{s}") == n)
        until(lambda: all(each.cpu_percent(0.1) < 20 for each in started))


@dataclass(frozen=True)
class Servers:
    postgres: Postgres
    redis: Redis

    @contextmanager
    def stage(self, **settings: object) -> Iterator[Stage]:
        """An empty database. Settings are for the workers."""
        database = self.postgres.create()
        self.redis.client.flushall()
        urls = {"database_url": self.postgres.url(database), "broker_url": self.redis.url}
        with tempfile.TemporaryDirectory() as folder:
            with Cluster(Path(folder), **urls, **settings) as cluster:
                runtime = Runtime.of(Settings(home=cluster.home, **urls, **settings))
                schema.migrate(runtime.db)
                yield Stage(runtime, cluster, urls["database_url"])
            runtime.db.close()
        self.postgres.drop(database)

    @contextmanager
    def twin(self, stage: Stage) -> Iterator[str]:
        """The URL of a copy of the stage's database."""
        stage.runtime.db.close()
        database = self.postgres.create(template=stage.database_url.rpartition("/")[2])
        yield self.postgres.url(database)
        self.postgres.drop(database)


@contextmanager
def on_sqlite(*, migrated: bool = True) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        runtime = Runtime.of(Settings(home=cluster.home))
        if migrated:
            schema.migrate(runtime.db)
        yield Stage(runtime, cluster, str(runtime.db.engine.url))
        runtime.db.close()


def until(condition: Callable[[], object], every: float = 0.1, seconds: float = 1_800) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the work was not finished")
        time.sleep(every)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
