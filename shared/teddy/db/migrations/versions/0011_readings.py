"""Memory's queue and claims."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "reading_turns",
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"],
            ["profiles.id"],
            name=op.f("reading_turns_profile_id_fk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("profile_id", name=op.f("reading_turns_pk")),
    )
    op.create_index(
        "reading_turns_due",
        "reading_turns",
        ["due_at"],
        unique=False,
        postgresql_where=sa.text("due_at IS NOT NULL"),
        sqlite_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_table(
        "readings",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("source_count", sa.Integer(), nullable=False),
        sa.Column("packet_digest", sa.Text(), nullable=False),
        sa.Column("entry_ids", sa.Text(), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("lifetime_seconds", sa.Double(), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("lore_count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("readings_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["executions.id"], name=op.f("readings_run_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("readings_pk")),
    )
    op.create_index(
        "one_open_reading_a_profile",
        "readings",
        ["profile_id"],
        unique=True,
        postgresql_where=sa.text("closed_at IS NULL"),
        sqlite_where=sa.text("closed_at IS NULL"),
    )
    op.create_index(op.f("readings_profile_id_index"), "readings", ["profile_id"], unique=False)
    op.create_table(
        "unread",
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("completed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("claimed_by", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["claimed_by"],
            ["readings.run_id"],
            name=op.f("unread_claimed_by_fk"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("unread_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name=op.f("unread_source_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source_id", name=op.f("unread_pk")),
    )
    op.create_index(
        "unread_claimed",
        "unread",
        ["claimed_by"],
        unique=False,
        postgresql_where=sa.text("claimed_by IS NOT NULL"),
        sqlite_where=sa.text("claimed_by IS NOT NULL"),
    )
    op.create_index(
        "unread_in_order",
        "unread",
        ["profile_id", "failures", "completed_at", "source_id"],
        unique=False,
    )
    op.add_column("sources", sa.Column("kept_until", sa.DateTime(timezone=True), nullable=True))
    op.drop_index(op.f("sources_arrived_at_index"), table_name="sources")
    op.create_index(
        "sources_in_session", "sources", ["session_id", "completed_at", "id"], unique=False
    )
    op.create_index(
        "sources_kept_as_usual",
        "sources",
        ["arrived_at"],
        unique=False,
        postgresql_where=sa.text("kept_until IS NULL"),
        sqlite_where=sa.text("kept_until IS NULL"),
    )
    op.create_index(
        "sources_kept_otherwise",
        "sources",
        ["kept_until"],
        unique=False,
        postgresql_where=sa.text("kept_until IS NOT NULL"),
        sqlite_where=sa.text("kept_until IS NOT NULL"),
    )

    # The text that is still kept has yet to be read.
    op.execute(
        "INSERT INTO unread (source_id, profile_id, completed_at, failures)"
        " SELECT sources.id, profile_id, completed_at, 0"
        " FROM sources JOIN profiles ON profiles.id = profile_id"
    )
    op.execute(
        "INSERT INTO reading_turns (profile_id, due_at, failures)"
        " SELECT id, created_at, 0 FROM profiles WHERE id IN (SELECT profile_id FROM unread)"
    )
