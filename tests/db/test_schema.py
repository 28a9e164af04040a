"""Real processes meeting a schema that is missing, newer, or being made."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from sqlalchemy import select, text

from teddy import schema
from teddy.db import revisions
from teddy.db.database import Database
from teddy.profiles.tables import profiles

HEAD = revisions.known()[-1]


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'empty.db'}"
    postgres = request.getfixturevalue("postgres")
    return postgres.url(postgres.create())


def stamp(url, revision):
    with closing(Database(url)) as db, db.write() as tx:
        tx.execute(text("UPDATE alembic_version SET version_num = :to"), [{"to": revision}])


def test_of_migrations_at_once_one_does_the_work_and_all_succeed(embedded, empty_url):
    embedded.configure(database_url=empty_url)
    with ThreadPoolExecutor(3) as pool:
        said = sorted(pool.map(lambda _: embedded.teddy("migrate").stdout, range(3)))
    assert said == [f"Already at schema {HEAD}.\n"] * 2 + [f"Migrated to schema {HEAD}.\n"]
    with closing(Database(empty_url)) as db, db.read() as tx:
        assert tx.scalars(select(profiles.c.name)) == ["default"]


def test_a_migration_waits_for_another_process_that_is_setting_up_the_sqlite_file(tmp_path):
    file = tmp_path / "new.db"
    with closing(sqlite3.connect(file)) as other, closing(Database(f"sqlite:///{file}")) as db:
        other.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor() as pool:
            migration = pool.submit(schema.migrate, db)
            assert not wait([migration], timeout=0.5).done
            other.rollback()
            assert migration.result()


@pytest.mark.parametrize("service", ["heartbeat", "web"])
def test_a_service_refuses_an_empty_database_in_one_line(embedded, postgres, service):
    embedded.configure(database_url=postgres.url(postgres.create()))
    done = embedded.teddy("serve", service, check=False)
    assert done.returncode == 1
    assert done.stderr == "teddy: the database is empty; run `teddy migrate`\n"


def test_a_newer_schema_is_refused(database_url):
    stamp(database_url, "9001")
    with closing(Database(database_url)) as db:
        for use in (schema.check, schema.migrate):
            with pytest.raises(revisions.NewerSchema, match=r"newer Teddy \(9001\); upgrade Teddy"):
                use(db)


def test_a_worker_that_meets_a_newer_schema_stops_and_says_why(cluster, postgresql_url):
    scheduler, _ = cluster.serve("scheduler", "web")
    assert cluster.api.get("/readyz").is_success
    assert scheduler.poll() is None

    stamp(postgresql_url, "9002")
    assert cluster.api.get("/readyz").status_code == 503
    scheduler.wait(90)
    assert "the schema of a newer Teddy (9002); upgrade Teddy" in cluster.logs
