import pytest
from sqlalchemy import text

from teddy.queues import Service
from teddy.runs import ledger

MANY_PROFILES_WITH_A_PAST = """
    CREATE TEMP TABLE copies AS SELECT profiles.*, n FROM profiles, generate_series(2, 900) AS n;
    UPDATE copies SET id = n, name = n;
    ALTER TABLE copies DROP n;
    INSERT INTO profiles SELECT * FROM copies;
    INSERT INTO executions (id, profile_id, job, manual, state, queued_at, deadline)
    SELECT id || '-' || n, id, 'ambient', false, 'failed', now(), now()
    FROM profiles, generate_series(1, 20) AS n;
    ALTER TABLE executions SET (autovacuum_enabled = off);
    ANALYZE
"""
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname LIKE 'executions%'
"""


@pytest.fixture
def database_url(postgresql_url):
    return postgresql_url


def test_work_on_one_profile_does_not_read_the_backlog_of_a_burst(world):
    world.enable_dreaming(schedule="0 13 * * *")
    world.execute(text(MANY_PROFILES_WITH_A_PAST))
    world.clock.advance("1h")

    world.sweep(Service.SCHEDULER)

    with world.db.read() as tx:
        (before,) = tx.scalars(text(ROWS_READ))
        assert len(ledger.live(tx, [7])) == 1
        assert len(ledger.pick_queued(tx, "dreaming", 1)) == 1
        (after,) = tx.scalars(text(ROWS_READ))
    assert 0 < after - before < 50
