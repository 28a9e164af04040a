"""Writing the history and its tallies, which always change together.

Writers take turns, so none can put an older outcome over a newer one, or deadlock on a tally.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, text

from teddy.db.database import Database, Transaction
from teddy.status import evidence
from teddy.status.history import hour_of
from teddy.status.rules import outcome
from teddy.status.rules.outcome import Evidence
from teddy.status.tables import audit, history, tallies

Entry = Mapping[str, Any]
"""A row of the history."""

_ALIKE = tallies.primary_key.columns.keys()


@contextmanager
def alone(db: Database) -> Iterator[Transaction]:
    """A writer's turn, on one snapshot, so that a receipt being revised cannot look damaged."""
    with db.write() as tx:
        if tx.on_postgresql:
            tx.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))
        _lock(tx)
        yield tx


def current(tx: Transaction, run_ids: Collection[str]) -> dict[str, Entry]:
    """What the history should say of these runs."""
    return {id: _entry(found) for id, found in evidence.gather(tx, run_ids).items()}


def stored(tx: Transaction, run_ids: Collection[str]) -> dict[str, Entry]:
    """What it does say. The time is left out, since a damaged one could not even be read."""
    query = select(*(column for column in history.c if column is not history.c.at))
    rows = tx.execute(query.where(tx.among(history.c.run_id, run_ids)))
    return {row.run_id: row._asdict() for row in rows}


def replace(tx: Transaction, old: Mapping[str, Entry], new: Mapping[str, Entry]) -> None:
    """The transaction is `alone`."""
    tx.upsert_all(history, list(new.values()))
    if gone := old.keys() - new.keys():
        tx.execute(delete(history).where(history.c.run_id.in_(gone)))
    _tally(tx, old.values(), new.values())


def remove(tx: Transaction, where: ColumnElement[bool]) -> None:
    """For whoever deletes runs. Call it once the profiles are locked, as it holds up status."""
    _lock(tx)
    removal = delete(history).where(where).returning(*(history.c[name] for name in _ALIKE))
    _tally(tx, (row._asdict() for row in tx.execute(removal)), ())


def recount(tx: Transaction) -> None:
    """The transaction is `alone`."""
    alike = [history.c[name] for name in _ALIKE]
    counted = select(*alike, func.count()).group_by(*alike)
    tx.execute(delete(tallies))
    tx.execute(tallies.insert().from_select([*_ALIKE, "runs"], counted))


def _lock(tx: Transaction) -> None:
    if tx.on_postgresql:  # Unlike a row's lock, a table's is granted before the snapshot is taken.
        tx.execute(text(f"LOCK TABLE {audit.name} IN EXCLUSIVE MODE"))


def _tally(tx: Transaction, old: Iterable[Entry], new: Iterable[Entry]) -> None:
    change = Counter(tuple(entry[name] for name in _ALIKE) for entry in new)
    change.subtract(tuple(entry[name] for name in _ALIKE) for entry in old)
    if rows := [dict(zip(_ALIKE, key, strict=True), runs=by) for key, by in change.items() if by]:
        insert = tx.insert(tallies)
        added = {"runs": tallies.c.runs + insert.excluded.runs}
        tx.execute(insert.on_conflict_do_update(index_elements=_ALIKE, set_=added), rows)
    if lowered := {row["hour"] for row in rows if row["runs"] < 0}:
        tx.execute(delete(tallies).where(tallies.c.hour.in_(lowered), tallies.c.runs <= 0))


def _entry(found: Evidence) -> Entry:
    item = outcome.item(found)
    return {
        "run_id": found.run_id,
        "profile_id": found.profile_id,
        "at": item.queued_at,
        "hour": hour_of(item.queued_at),
        "job": item.job,
        "category": item.category,
        "reason": item.reason,
        "item": item.model_dump_json(exclude_defaults=True),
    }
