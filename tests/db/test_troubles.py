"""A damaged page, a full disk, and a deletion while a backup is read. All are SQLite's."""

from contextlib import closing

import pytest
from sqlalchemy import event, select

from teddy.alerts.watch import Watch
from teddy.conversations.tables import sources
from teddy.db import troubles
from teddy.db.database import Database
from teddy.operations import forgetting, profiles
from tests.support.web import client
from tests.support.world import exchanges

SECRET = "The safe is behind the heron."


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def post(world, count=1):
    body = {"messages": exchanges(count, world.now, user="a" * 3_000)}
    return client(world).post("/v1/profiles/default/messages", json=body)


def test_a_damaged_page_is_named_by_the_api_and_found_by_the_doctor(world):
    world.talk()
    with world.db.read() as tx:
        ask = tx.connection.exec_driver_sql
        page = ask("SELECT rootpage FROM sqlite_master WHERE name = 'sources'").scalar()
        size = ask("PRAGMA page_size").scalar()
    assert troubles.examine(world.db) is None
    world.db.close()
    with world.db.file.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)

    reply = post(world)
    assert (reply.status_code, reply.json()["detail"]) == (503, " ".join(troubles.DAMAGED))
    assert troubles.examine(world.db) == troubles.DAMAGED


def test_a_full_disk_is_named_by_the_api(world):
    world.sweep()
    event.listen(
        world.db.engine,
        "checkout",
        no_room := lambda db, *_: db.execute("PRAGMA max_page_count = 1"),
    )
    reply = post(world, 100)
    assert (reply.status_code, reply.json()["detail"]) == (503, " ".join(troubles.FULL))
    event.remove(world.db.engine, "checkout", no_room)


def test_a_database_that_cannot_be_written_makes_one_alert_and_one_at_its_end(world):
    alerts, refusing = [], [True]
    watch = Watch(world.runtime, lambda _, text: not alerts.append(text))
    event.listen(
        world.db.engine, "checkout", lambda db, *_: db.execute(f"PRAGMA query_only = {refusing[0]}")
    )
    for step in range(8):
        refusing[0] = step < 4
        world.clock.advance("10m")
        if not refusing[0]:
            world.sweep()
        watch.look()
    assert alerts == [
        " ".join(troubles.UNWRITABLE),
        f"This is no longer so: {troubles.UNWRITABLE.sentence}",
    ]


@pytest.mark.parametrize("erase", [forgetting.forget, profiles.delete])
def test_what_is_erased_during_a_long_read_leaves_the_files_when_that_ends(
    world, database_url, erase
):
    def is_on_disk():
        return any(
            SECRET.encode() in each.read_bytes() for each in world.db.file.parent.glob("test.db*")
        )

    world.talk(user=SECRET)
    with closing(Database(database_url)) as backup:
        with backup.read() as tx:
            tx.execute(select(sources)).all()
            erase(world.runtime, "default")
            assert is_on_disk()
        world.sweep()
        assert not is_on_disk()
