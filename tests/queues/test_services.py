"""Separate processes on real Redis and PostgreSQL."""

import pytest
from sqlalchemy import select

from teddy.ambient.tables import batches, scenes
from teddy.db.database import Database
from tests.support.servers import eventually

PROFILES = [f"owner-{number}" for number in range(30)]


@pytest.mark.parametrize("postgresql_url", ["direct", "pooled"], indirect=True)
def test_doubled_messages_and_services_make_one_call_and_one_scene_a_batch(
    cluster, model, doubled, postgresql_url
):
    cluster.configure(model_concurrency=3)
    cluster.start("celery", "-A", "teddy_scheduler.tasks", "worker", "--beat", "-n", "scheduler")
    cluster.start("celery", "-A", "teddy_proposal.tasks", "worker", "-n", "proposal")
    cluster.start("celery", "-A", "teddy_heartbeat.tasks", "worker", "-n", "heartbeat")
    cluster.serve("scheduler", "proposal", "web")
    for queue in ("teddy.scheduler", "teddy.proposal"):
        eventually(lambda queue=queue: cluster.consumers(queue) == 2, what=f"two on {queue}")

    for revision in (1, 2):
        for name in PROFILES:
            cluster.put(name, ambient={"min_interval": 0})
            cluster.talk(3, name)
        assert {cluster.await_scene(name, revision)["kind"] for name in PROFILES} == {"proposal"}

    db = Database(postgresql_url)
    with db.read() as tx:
        opened, published = (tx.scalars(select(table.c.run_id)) for table in (batches, scenes))
    db.close()
    called = [packet["execution_id"] for packet in model.packets]
    assert len(opened) == 2 * len(PROFILES)
    assert sorted(called) == sorted(published) == sorted(opened)
    assert all(doubled[f"teddy.{name}"] for name in ("scheduler", "proposal", "heartbeat"))
