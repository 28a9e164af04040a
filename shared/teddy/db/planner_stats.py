"""Renewing PostgreSQL's statistics when much work arrives at once.

They are taken when next to nothing waits, and autovacuum renews them only once a tenth of
a table has changed. Until then an index of waiting work looks free to read whole, so each set would
read the entire backlog.
"""

from dataclasses import dataclass

from sqlalchemy import Table, text

from teddy.db.database import Database

_SETS_THAT_COUNT = (16, 64, 256, 1_024)


@dataclass
class StatsRefresher:
    """Analyses a table when full sets of work keep coming from it."""

    db: Database
    table: Table
    _full_sets: int = 0

    def note_set(self, *, full: bool) -> None:
        self._full_sets = self._full_sets + 1 if full else 0
        if self._full_sets in _SETS_THAT_COUNT and self.db.engine.dialect.name == "postgresql":
            with self.db.write() as tx:
                tx.execute(text(f"ANALYZE (SKIP_LOCKED) {self.table.name}"))
