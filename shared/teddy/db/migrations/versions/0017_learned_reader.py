"""A statement's fields and links, an encoder for each profile, and sources to read again."""

import json
from collections import defaultdict
from itertools import pairwise
from typing import Any

import sqlalchemy as sa
from alembic import op

from teddy.language.digests import gist_digest

revision = "0017"
down_revision = "0016"

_NEW_COLUMNS: dict[str, list[tuple[str, sa.types.TypeEngine[Any], Any]]] = {
    "lore": [
        ("asked", sa.Text(), None),
        ("topic", sa.Text(), "other"),
        ("attribute", sa.Text(), None),
        ("relation", sa.Text(), "owner"),
        ("name", sa.Text(), None),
        ("filed_by_owner", sa.Boolean(), sa.false()),
        ("expires_on", sa.Date(), None),
        ("at", sa.Time(), None),
        ("sort", sa.Text(), None),
        ("event_name", sa.Text(), None),
        ("standing", sa.Text(), None),
        ("questioned_by", sa.BigInteger(), None),
        ("found_on", sa.Date(), None),
    ],
    "statements": [
        ("asked", sa.Text(), None),
        ("gist", sa.Text(), ""),
        ("fields", sa.Text(), None),
        ("set_dates", sa.Text(), None),
        ("vector", sa.LargeBinary(), None),
    ],
    "indexes": [
        ("chosen", sa.Integer(), "0"),
        ("wanted", sa.Integer(), "1"),
        ("in_english", sa.Integer(), "0"),
        ("not_in_english", sa.Integer(), "0"),
    ],
    "unread": [("again", sa.Boolean(), sa.false())],
    "reading_turns": [("reader", sa.Text(), None)],
}


def upgrade() -> None:
    for table, columns in _NEW_COLUMNS.items():
        for name, kind, default in columns:
            column = sa.Column(name, kind, server_default=default, nullable=default is None)
            op.add_column(table, column)
    op.create_table(
        "links",
        _reference("earlier_id", "statements"),
        _reference("later_id", "statements"),
        _reference("profile_id", "profiles"),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("learned", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("earlier_id", "later_id", name=op.f("links_pk")),
    )
    for (profile_id,) in _run("SELECT DISTINCT profile_id FROM statements").all():
        _convert(profile_id)
    op.drop_table("statement_keys")
    op.drop_index("statements_unread", "statements")
    for name in ("meaning", "replaces", "dated_by_owner"):
        op.drop_column("statements", name)
    op.drop_index("indexes_encoder_index", "indexes")
    for name, table, keys, condition in (
        ("links_later_id_index", "links", "later_id", None),
        ("links_profile_id_index", "links", "profile_id", None),
        ("statements_alike", "statements", "profile_id gist", None),
        ("statements_in_order", "statements", "profile_id said_at", None),
        ("statements_unlinked", "statements", "profile_id", "vector IS NULL"),
        ("lore_passing", "lore", "expires_on", "expires_on IS NOT NULL AND state = 'current'"),
        ("lore_questioned", "lore", "questioned_by", "questioned_by IS NOT NULL"),
        ("indexes_outdated", "indexes", "chosen encoder", None),
        ("indexes_wanting", "indexes", "chosen wanted", None),
    ):
        where = sa.text(condition) if condition else None
        op.create_index(name, table, keys.split(), postgresql_where=where, sqlite_where=where)


def _reference(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE", name=f"links_{name}_fk")
    return sa.Column(name, sa.BigInteger(), key, nullable=False)


def _run(statement: str, values: Any = None) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _convert(profile_id: int) -> None:
    """Links keep each entry together, and what was superseded so."""
    own = {"id": profile_id}
    entries = {row.id: row for row in _run("SELECT * FROM lore WHERE profile_id = :id", own)}
    rows = _run("SELECT * FROM statements WHERE profile_id = :id ORDER BY said_at, id", own).all()
    members = defaultdict(list)
    for row in rows:
        members[row.entry_id].append(row)
    links = {(a.id, b.id): "same" for each in members.values() for a, b in pairwise(each)}
    for row in rows:
        for old in (members[id][-1] for id in json.loads(row.replaces) if members.get(id)):
            links.setdefault((old.id, row.id), "replaces")
    for entry in entries.values():
        if members.get(entry.id) and members.get(entry.replaced_by):
            old, later = members[entry.id][-1], members[entry.replaced_by]
            new = next((each for each in later if each.said_at >= entry.superseded_at), later[-1])
            links.setdefault((old.id, new.id), "replaces")
    _run(
        "UPDATE statements SET gist = :gist, set_dates = :dates WHERE id = :id",
        [
            {
                "id": row.id,
                "gist": gist_digest(row.text),
                "dates": _dates(row, entries[row.entry_id]),
            }
            for row in rows
        ],
    )
    if links:
        _run(
            "INSERT INTO links VALUES (:earlier, :later, :id, :kind, false)",
            [{"earlier": a, "later": b, "kind": kind, **own} for (a, b), kind in links.items()],
        )


def _dates(statement: sa.Row[Any], entry: sa.Row[Any]) -> str | None:
    """Those that the owner set, or that predate statements, stay as they are."""
    if statement.text == entry.text and (statement.dated_by_owner or statement.times_noted):
        days = {"on": entry.on, "until": entry.until, "yearly": bool(entry.yearly)}
        return json.dumps({"is_event": entry.kind == "event", **days}, default=str)
    if statement.dated_by_owner and statement.meaning:
        when = json.loads(statement.meaning)["gist"].get("when")
        return json.dumps({} if when is None else {"is_event": True, **when})
    return None
