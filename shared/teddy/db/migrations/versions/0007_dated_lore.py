"""Give entries dates, a state and an author, and keep the statements that they are made of."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _allow_the_same_words_twice()
    for column in (
        sa.Column("kind", sa.Text(), server_default="fact", nullable=False),
        sa.Column("on", sa.Date()),
        sa.Column("until", sa.Date()),
        sa.Column("yearly", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("state", sa.Text(), server_default="current", nullable=False),
        sa.Column("replaced_by", sa.BigInteger()),
        sa.Column("superseded_at", _INSTANT),
        sa.Column("by", sa.Text(), server_default="quote", nullable=False),
        sa.Column("pinned", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("held_at", _INSTANT),
    ):
        op.add_column("lore", column)
    op.create_index("lore_in_order", "lore", ["profile_id", "last_at", "id"])
    for name, columns, condition in (
        ("lore_events", ["profile_id", "on"], sa.text("kind = 'event' AND state = 'current'")),
        ("lore_pinned", ["profile_id"], sa.text("pinned")),
    ):
        op.create_index(name, "lore", columns, postgresql_where=condition, sqlite_where=condition)

    _create_for_profiles(
        "statements",
        sa.Column(
            "entry_id",
            sa.BigInteger(),
            sa.ForeignKey("lore.id", name="statements_entry_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.Column("first_at", _INSTANT, nullable=False),
        sa.Column("said_at", _INSTANT, nullable=False),
        sa.Column("replaces", sa.Text(), server_default="[]", nullable=False),
        sa.Column("times_noted", sa.Integer()),
        sa.Column("dated_by_owner", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("meaning", sa.Text()),
        sa.Column("found_by", sa.Text()),
    )
    op.create_index("statements_entry_id_index", "statements", ["entry_id"])
    _create_for_profiles(
        "deletions",
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("meaning", sa.Text(), nullable=False),
    )

    # The embedded proposer quoted only English in the first person; a model wrote in the third.
    words = "' ' || replace(replace(lower(text), '''', ' '), '’', ' ')"
    first_person = " OR ".join(f"{words} LIKE '% {word} %'" for word in ("i", "my", "we", "our"))
    op.execute(f"""UPDATE lore SET "by" = 'model' WHERE NOT ({first_person})""")
    op.execute(
        """INSERT INTO statements
        (profile_id, entry_id, text, "by", source_ids, first_at, said_at, times_noted)
        SELECT profile_id, id, text, "by", source_ids, first_at, last_at, times_noted FROM lore"""
    )


def _allow_the_same_words_twice() -> None:
    """SQLite has to copy the table for this, which loses count of the ids that it gave out."""
    connection = op.get_bind()
    if connection.dialect.name != "sqlite":
        op.drop_constraint("lore_profile_id_gist_key", "lore")
        return
    op.execute("UPDATE sqlite_sequence SET name = 'old_lore' WHERE name = 'lore'")
    with op.batch_alter_table("lore", table_kwargs={"sqlite_autoincrement": True}) as copy:
        copy.drop_constraint("lore_profile_id_gist_key")
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'lore'")
    op.execute("UPDATE sqlite_sequence SET name = 'lore' WHERE name = 'old_lore'")


def _create_for_profiles(name: str, *columns: sa.schema.SchemaItem) -> None:
    profile = sa.ForeignKey("profiles.id", name=f"{name}_profile_id_fk", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("profile_id", sa.BigInteger(), profile, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"{name}_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index(f"{name}_profile_id_index", name, ["profile_id"])
