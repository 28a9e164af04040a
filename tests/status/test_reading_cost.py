"""Reading must not cost more as runs pile up. SQLite counts its steps, so nothing is timed."""

from datetime import timedelta

import pytest
from sqlalchemy import Engine, event

from teddy.ambient.tables import batches, scenes
from teddy.runs.tables import executions
from teddy.status.tables import history
from tests.support import outcomes
from tests.support.web import client

API = "/v1/profiles/default"
PATHS = (
    f"{API}/scene",
    f"{API}/status",
    f"{API}/history",
    f"{API}/history?job=dreaming",
    f"{API}/history?category=failed",
    "/profiles/default",
    "/fleet",
    "/metrics",
)


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def steps():
    taken = []

    def count(connection, *_):
        driver = connection.connection.driver_connection
        driver.set_progress_handler(lambda: taken.append(1), 1)

    event.listen(Engine, "before_cursor_execute", count)
    yield taken
    event.remove(Engine, "before_cursor_execute", count)


def repeat_in_the_past(world, run_id, numbers):
    for table in (executions, batches, scenes, history):
        key = "id" if table is executions else "run_id"
        (row,) = (row._asdict() for row in world.rows(table, table.c[key] == run_id))
        copies = []
        for number in numbers:
            at = world.now - timedelta(days=8, minutes=number)
            changes = {key: f"{number:023x}", "slot": -number, "revision": -number, "at": at}
            copies.append({name: changes.get(name, value) for name, value in row.items()})
        with world.db.write() as tx:
            tx.insert_all(table, copies)


def test_twenty_times_the_runs_take_no_more_steps(world, steps):
    run_id, web = outcomes.published(world), client(world)

    def cost(path):
        steps.clear()
        web.get(path).raise_for_status()
        return len(steps)

    repeat_in_the_past(world, run_id, range(1, 100))
    few = {path: cost(path) for path in PATHS}
    repeat_in_the_past(world, run_id, range(100, 2_000))

    assert all(few.values())
    assert {path: cost(path) for path in PATHS} == pytest.approx(few, rel=0.1)
