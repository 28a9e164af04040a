"""Writing a set of rows with one PostgreSQL statement, whose one parameter is the set as JSON.

Sent one by one, even down a pipeline, the rows cost more than all other work on a set.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    Select,
    Table,
    TableValuedAlias,
    Text,
    Update,
    bindparam,
    cast,
    column,
    func,
    select,
)
from sqlalchemy.dialects.postgresql import JSON

Rows = Sequence[Mapping[str, Any]]


def parameters(rows: Rows) -> dict[str, str]:
    binary = {name for row in rows for name, value in row.items() if isinstance(value, bytes)}
    if binary:
        rows = [{**row, **{name: _bytea(row[name]) for name in binary}} for row in rows]
    return {"rows": to_json(rows).decode()}


@cache
def given(table: Table, names: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    """What to insert from."""
    return select(_rows(table, names))


@cache
def update(table: Table, names: tuple[str, ...]) -> Update:
    (key,), rows = table.primary_key.columns, _rows(table, names)
    changes = {name: rows.c[name] for name in names if name != key.name}
    return table.update().where(key == rows.c[key.name]).values(changes)


def _bytea(value: bytes | None) -> str | None:
    return None if value is None else rf"\x{value.hex()}"


def _rows(table: Table, names: tuple[str, ...]) -> TableValuedAlias:
    records = func.json_to_recordset(cast(bindparam("rows", type_=Text), JSON))
    columns = (column(name, table.c[name].type) for name in names)
    return records.table_valued(*columns).render_derived(with_types=True)
