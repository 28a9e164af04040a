"""Going through a table, and naming the rows that are wrong."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnExpressionArgument, Row, Select, Table, select

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.runs import shown_id
from teddy.db.database import Transaction

AnyRow = Row[*tuple[Any, ...]]

_PAGE = 500


def pages(tx: Transaction, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[AnyRow]]:
    with tx.execute(query.execution_options(yield_per=_PAGE)) as result:
        yield from result.partitions()


def each(tx: Transaction, query: Select[*tuple[Any, ...]]) -> Iterator[AnyRow]:
    for page in pages(tx, query):
        yield from page


def finding(problem: Problem, table: Table, profile_id: int | None, run_id: str | None) -> Finding:
    """A damaged row may hold anything where a run's id belongs, so only a real one is shown."""
    shown = run_id if run_id and shown_id(run_id) == run_id else None
    return Finding(problem=problem, table=table.name, profile_id=profile_id, run_id=shown)


def wherever(
    tx: Transaction, problem: Problem, table: Table, *wrong: ColumnExpressionArgument[bool]
) -> Iterator[Finding]:
    """A finding for each row of the table that meets all these conditions."""
    own_id = {"profiles": "profile_id", "executions": "run_id"}.get(table.name)
    named = [column for column in table.c if column.name in ("profile_id", "run_id")]
    ids = [*named, table.c.id.label(own_id)] if own_id else named
    for row in each(tx, select(*ids or table.primary_key).where(*wrong)):
        found = row._asdict()
        yield finding(problem, table, found.get("profile_id"), found.get("run_id"))


def by_profile(
    tx: Transaction, query: Select[*tuple[Any, ...]], profile_ids: Collection[int]
) -> defaultdict[int, list[AnyRow]]:
    """The query selects a `profile_id`."""
    found: defaultdict[int, list[AnyRow]] = defaultdict(list)
    if profile_ids:
        for row in tx.execute(
            query.where(tx.among(query.selected_columns.profile_id, profile_ids))
        ):
            found[row.profile_id].append(row)
    return found
