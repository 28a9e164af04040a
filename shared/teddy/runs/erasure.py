"""Deleting text and whole runs, for retention and `forget`. The profiles are locked."""

from collections.abc import Collection
from contextlib import closing
from datetime import datetime

from sqlalchemy import ColumnExpressionArgument, delete, select, update

from teddy.ambient.tables import batches
from teddy.conversations.tables import sessions
from teddy.db.database import Database, Transaction
from teddy.dreaming.tables import handoffs, mirrors, pointers
from teddy.runs import changes
from teddy.runs.tables import executions, outputs, receipts

Where = ColumnExpressionArgument[bool]

_SCRUB_PATIENCE_MS = 2_000


def packets(tx: Transaction, now: datetime, *where: Where) -> None:
    """With their digests, by which a guess at the text could be checked."""
    held = update(batches).where(batches.c.packet.is_not(None), *where)
    erased = held.values(packet=None, packet_digest="").returning(batches.c.run_id)
    changes.note(tx, tx.scalars(erased), now)


def answers(tx: Transaction, now: datetime, *where: Where) -> None:
    changes.note(tx, tx.scalars(delete(outputs).where(*where).returning(outputs.c.run_id)), now)


def handoff_texts(tx: Transaction, *where: Where) -> None:
    tx.execute(update(handoffs).where(handoffs.c.text.is_not(None), *where).values(text=None))


def unanswered(tx: Transaction, *where: Where) -> None:
    waiting = update(sessions).where(sessions.c.unanswered.is_not(None), *where)
    tx.execute(waiting.values(unanswered=None, unanswered_since=None))


def runs(tx: Transaction, run_ids: Collection[str], now: datetime) -> None:
    """Foreign keys take the scene, the answer, the brief and the follow-up along."""
    handed = select(handoffs).where(handoffs.c.run_id.in_(run_ids)).subquery()
    tx.execute(delete(mirrors).where(mirrors.c.id.in_(select(handed.c.mirror_id))))
    theirs = pointers.c.profile_id.in_(select(handed.c.profile_id))
    tx.execute(delete(pointers).where(theirs, pointers.c.run_id.in_(run_ids)))
    for table in (handoffs, receipts, batches):
        tx.execute(delete(table).where(table.c.run_id.in_(run_ids)))
    tx.execute(delete(executions).where(executions.c.id.in_(run_ids)))
    changes.note(tx, run_ids, now)


def scrub(db: Database) -> None:
    """Empties SQLite's write-ahead log, which still has the pages as they were before a deletion.

    Writers wait meanwhile, so it soon gives way to a long reader such as a backup.
    """
    if db.engine.dialect.name == "sqlite":
        with closing(db.engine.raw_connection()) as connection:
            connection.detach()
            connection.cursor().execute(f"PRAGMA busy_timeout = {_SCRUB_PATIENCE_MS}")
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
