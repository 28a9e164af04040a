"""Add the search index, and queue every source and entry for it."""

import sqlalchemy as sa
from alembic import op

from teddy.db import fulltext

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name, described in (("source_index", "sources"), ("entry_index", "lore")):
        op.create_table(
            name,
            sa.Column("id", sa.BigInteger(), nullable=False),
            sa.Column("profile_id", sa.BigInteger(), nullable=False),
            sa.Column("waiting", sa.Boolean(), nullable=False),
            sa.Column("encoder", sa.Integer(), nullable=True),
            sa.Column("sketch", sa.Text(), nullable=True),
            sa.Column("terms", sa.Text(), nullable=True),
            sa.Column("vectors", sa.LargeBinary(), nullable=True),
            _goes_with(name, "id", described),
            _goes_with(name, "profile_id", "profiles"),
            sa.PrimaryKeyConstraint("id", name=op.f(f"{name}_pk")),
        )
        op.execute(
            f"INSERT INTO {name} (id, profile_id, waiting) SELECT id, profile_id, true"
            f" FROM {described} WHERE profile_id IN (SELECT id FROM profiles)"
        )
        op.create_index(f"{name}_sketches", name, ["profile_id", "id", "sketch"])
        _index_where(f"{name}_waiting", name, "waiting", "profile_id", "id")
        fulltext.create(op.get_bind(), name)

    op.create_table(
        "indexes",
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("encoder", sa.Integer(), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        _goes_with("indexes", "profile_id", "profiles"),
        sa.PrimaryKeyConstraint("profile_id", name=op.f("indexes_pk")),
    )
    op.create_index(op.f("indexes_encoder_index"), "indexes", ["encoder"])
    _index_where("indexes_due", "indexes", "due_at IS NOT NULL", "due_at")
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    salt = "hex(randomblob(16))" if on_sqlite else "gen_random_uuid()::text"
    op.execute(
        f"INSERT INTO indexes (profile_id, salt, due_at) SELECT id, {salt}, created_at"
        " FROM profiles WHERE id IN"
        " (SELECT profile_id FROM sources UNION SELECT profile_id FROM lore)"
    )
    _index_where("sources_hidden", "sources", "hidden", "profile_id")


def _goes_with(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"{table}_{column}_fk")
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")


def _index_where(name: str, table: str, condition: str, *columns: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, list(columns), postgresql_where=where, sqlite_where=where)
