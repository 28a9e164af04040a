"""A long past in a short time: one real cycle, copied in SQL, and projected by status."""

import json
import time

from sqlalchemy import select

from benchmarks.speed import cycle
from benchmarks.speed.stage import Stage
from teddy.ambient.tables import batches, scenes
from teddy.runs.tables import executions
from teddy_status.audit import rebuild
from tests.support.stand_ins import proposal

_SECONDS = 89 * 86_400
"""Just short of what retention keeps."""


def add_past(stage: Stage, runs: int) -> None:
    """Published scenes, spread evenly over the profiles and the days. The copies have no text."""
    db, settings = stage.runtime.db, stage.runtime.settings
    with db.write() as tx:
        (call,) = cycle.claim(settings, tx, [1])
        (packet,) = tx.scalars(select(batches.c.packet))
        answer = json.dumps(proposal(json.loads(packet)))
        cycle.publish(settings, tx, [1], {call.run_id: answer})

    profiles = stage.sql("SELECT count(*) FROM profiles")
    seconds = f"({time.time() - _SECONDS} + n * {_SECONDS / runs})"
    at, owner = f"to_timestamp({seconds})", f"n % {profiles} + 1"
    id = f"to_hex(({seconds} * 1000)::bigint) || lpad(to_hex(n), 12, '0')"
    own = {"id": id, "run_id": id, "profile_id": owner, "packet": "NULL", "revision": "n + 1"}
    times = ("queued_at", "started_at", "finished_at", "claimed_at", "closed_at", "published_at")
    for table in (executions, batches, scenes):
        stage.copy(table, runs - 1, **own, **dict.fromkeys(times, at))
    latest = "SELECT coalesce(max(revision), 0) FROM scenes WHERE profile_id = id"
    stage.sql(f"UPDATE profiles SET scene_revision = ({latest})")
    stage.sql("DELETE FROM changes")
    stage.settle()
    assert rebuild(stage.runtime) == runs
    stage.settle()
