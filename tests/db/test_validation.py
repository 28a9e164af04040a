import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from teddy.operations import control
from teddy.operations.validation import all_findings, validate
from teddy.queues import Service
from tests.support.lives import claim_unsettled, hand_off_unsent, live_a_little

OPEN = "(SELECT run_id FROM batches WHERE closed_at IS NULL)"
DAMAGE = [
    ("switches_missing", "DELETE FROM switches"),
    ("settings_invalid", "UPDATE profiles SET settings = 'radio'"),
    ("source_unforgotten", "UPDATE profiles SET forgotten_until = '2999-01-01 00:00:00'"),
    ("turn_doubled", "UPDATE sessions SET key = 'app:' || key; DELETE FROM messages"),
    ("execution_invalid", "UPDATE executions SET state = 'radio'"),
    ("execution_missing", f"DELETE FROM executions WHERE id IN {OPEN}"),
    ("execution_unaccounted", "DELETE FROM batches"),
    ("batch_invalid", "UPDATE batches SET reason = 'radio'"),
    ("batch_uncertain", "UPDATE batches SET uncertain_since = claimed_at"),
    ("packet_corrupt", "UPDATE batches SET packet = 'radio' WHERE closed_at IS NULL"),
    ("packet_corrupt", "UPDATE batches SET packet = 'radio' WHERE closed_at IS NOT NULL"),
    ("claim_broken", "UPDATE sources SET user_text = 'radio'"),
    ("source_stranded", "UPDATE sources SET claimed_by = 'radio'"),
    ("source_wrongly_consumed", f"UPDATE sources SET consumed_by = {OPEN}"),
    ("scene_invalid", "UPDATE scenes SET scene = 'radio'"),
    ("scene_missing", "DELETE FROM scenes"),
    ("scene_unearned", "UPDATE batches SET lifetime_seconds = 0"),
    ("receipt_corrupt", "UPDATE receipts SET body = 'radio' WHERE revision = 1"),
    ("receipt_corrupt", "DELETE FROM receipts"),
    ("handoff_mismatch", "UPDATE handoffs SET text = 'radio'"),
    ("handoff_mismatch", "DELETE FROM handoffs"),
    ("handoff_stranded", "UPDATE pointers SET pending = false"),
    ("mirror_mismatch", "UPDATE mirrors SET session = 'radio'"),
    ("pointer_broken", "UPDATE pointers SET run_id = 'radio'"),
    ("rehearsal_sent", "UPDATE memos SET did = 'rehearsed'"),
    (
        "occasion_repeated",
        "UPDATE memos SET entry_id = 1, first_day = '2999-01-01', last_day = '2999-01-01'",
    ),
    ("edit_lost", "UPDATE statements SET by = 'owner'"),
    ("forgotten_shown", "UPDATE lore SET forget_source_id = 1"),
    ("history_wrong", "UPDATE history SET item = 'radio'"),
    ("history_wrong", "DELETE FROM history"),
    ("history_wrong", "UPDATE tallies SET runs = runs + 1"),
]


@pytest.fixture
def busy(world):
    live_a_little(world)
    hand_off_unsent(world)
    claim_unsettled(world)
    return world


def test_work_at_every_stage_is_no_finding(busy):
    assert validate(busy.runtime).findings == []
    busy.sweep()
    assert validate(busy.runtime).findings == []


def test_each_kind_of_damage_is_named_without_any_text(busy):
    for problem, damage in DAMAGE:
        with busy.db.write() as tx, tx.connection.begin_nested() as undone:
            for statement in damage.split(";"):
                tx.execute(text(statement))
            findings = list(all_findings(tx))
            undone.rollback()
        assert problem in {finding.problem for finding in findings}, damage
        assert "radio" not in repr(findings)


def test_damage_that_an_operator_resolved_is_found_no_more(world):
    live_a_little(world)
    run_id = hand_off_unsent(world)
    world.execute(text(f"UPDATE receipts SET digest = '' WHERE run_id = '{run_id}'"))
    world.sweep(Service.DELIVERY)
    assert {finding.run_id for finding in validate(world.runtime).findings} == {run_id}
    control.resolve(world.runtime, "default")
    assert validate(world.runtime).total == 0


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_rows_left_by_a_shell_without_foreign_keys_are_found(busy):
    with closing(sqlite3.connect(busy.db.engine.url.database, isolation_level=None)) as shell:
        shell.execute("DELETE FROM sessions")
    assert {(each.problem, each.table) for each in validate(busy.runtime).findings} == {
        ("row_orphaned", "messages")
    }


def test_all_findings_are_counted_but_only_a_thousand_listed(world):
    world.talk(1_200)
    world.execute(text("UPDATE sources SET claimed_by = 'nobody'"))
    validation = validate(world.runtime)
    assert (validation.total, len(validation.findings)) == (1_200, 1_000)
