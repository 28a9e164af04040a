"""Finding rows by the words in their column `terms`: FTS5 on SQLite, and GIN on PostgreSQL.

The words are lower-case letters with spaces between, which both databases split alike.
"""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, Table, event, text

from teddy.db.database import Transaction

_SUFFIX = "_fts"
_WORDS = "strip(to_tsvector('simple', terms))"

# Migrations run these too, so a change here needs a new name and a migration of its own.
_ON_POSTGRESQL = [
    # Every search reads the whole pending list, so it is kept short.
    "CREATE INDEX {fts} ON {table} USING gin ({words}) WITH (gin_pending_list_limit = 64)"
]
_ADD = "INSERT INTO {fts} (rowid, terms) SELECT new.id, new.terms WHERE new.terms NOT NULL;"
_REMOVE = (
    "INSERT INTO {fts} ({fts}, rowid, terms)"
    " SELECT 'delete', old.id, old.terms WHERE old.terms NOT NULL;"
)
_ON_SQLITE = [
    "CREATE VIRTUAL TABLE {fts} USING fts5"
    "(terms, content='', detail=none, columnsize=0, tokenize=ascii)",
    "CREATE TRIGGER {fts}_add AFTER INSERT ON {table} BEGIN " + _ADD + " END",
    "CREATE TRIGGER {fts}_remove AFTER DELETE ON {table} BEGIN " + _REMOVE + " END",
    "CREATE TRIGGER {fts}_change AFTER UPDATE OF terms ON {table} BEGIN " + _REMOVE + _ADD + " END",
]


def create(connection: Connection, table: str) -> None:
    for statement in _ON_SQLITE if connection.dialect.name == "sqlite" else _ON_POSTGRESQL:
        connection.execute(text(statement.format(table=table, fts=table + _SUFFIX, words=_WORDS)))


def attach(table: Table) -> Table:
    """Has the table's full-text index made and dropped with it."""

    @event.listens_for(table, "after_create")
    def add(_: Table, connection: Connection, **__: object) -> None:
        create(connection, table.name)

    @event.listens_for(table, "after_drop")
    def drop(_: Table, connection: Connection, **__: object) -> None:
        connection.execute(text(f"DROP TABLE IF EXISTS {table.name}{_SUFFIX}"))

    return table


def is_internal(table: str) -> bool:
    """Whether this is one of the tables that SQLite keeps for such an index."""
    return _SUFFIX in table


def matches(tx: Transaction, table: Table, choices: Sequence[Sequence[str]]) -> list[str]:
    """For each choice of words, the ids of the rows that hold one, with commas between.

    A row for each id would take ten times as long.
    """
    if tx.on_postgresql:
        either = " | "
        query = f"""
            SELECT (SELECT string_agg(id::text, ',') FROM {table.name}
                    WHERE {_WORDS} @@ choice::tsquery)
            FROM json_array_elements_text(CAST(:choices AS json))
                 WITH ORDINALITY AS asked (choice, place) ORDER BY place"""
    else:
        either, fts = " OR ", table.name + _SUFFIX
        query = f"""
            SELECT (SELECT group_concat(rowid) FROM {fts} WHERE {fts} MATCH asked.value)
            FROM json_each(:choices) AS asked ORDER BY asked.key"""
    asked = {"choices": json.dumps([either.join(words) for words in choices])}
    return [ids or "" for ids in tx.scalars(text(query), asked)]
