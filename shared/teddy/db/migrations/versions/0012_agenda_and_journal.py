"""Dreaming's memos and journal."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "journal",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.Column("entry_ids", sa.Text(), nullable=False),
        sa.Column("dropped_ids", sa.Text(), nullable=False),
        sa.Column("quiet_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revisit_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("feedback", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("journal_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("journal_pk")),
    )
    op.create_index(op.f("journal_at_index"), "journal", ["at"], unique=False)
    op.create_index("journal_in_order", "journal", ["profile_id", "run_id"], unique=False)
    op.create_table(
        "memos",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("did", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=True),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("entry_id", sa.BigInteger(), nullable=True),
        sa.Column("first_day", sa.Date(), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.Column("yearly", sa.Boolean(), nullable=False),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("digests", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("memos_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("memos_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("memos_expires_at_index"), "memos", ["expires_at"], unique=False)
    op.create_index(op.f("memos_profile_id_index"), "memos", ["profile_id"], unique=False)
    op.create_index(op.f("memos_run_id_index"), "memos", ["run_id"], unique=False)
    op.add_column("briefs", sa.Column("entry_ids", sa.Text(), server_default="[]", nullable=False))
    op.add_column(
        "briefs", sa.Column("occasion_ids", sa.Text(), server_default="[]", nullable=False)
    )
    op.add_column("follow_ups", sa.Column("text", sa.Text(), nullable=True))
    op.add_column("follow_ups", sa.Column("said_at", sa.DateTime(timezone=True), nullable=True))
    op.create_index(
        "follow_ups_with_text",
        "follow_ups",
        ["due_at"],
        unique=False,
        postgresql_where=sa.text("text IS NOT NULL"),
        sqlite_where=sa.text("text IS NOT NULL"),
    )
    op.create_index(
        "lore_replaced",
        "lore",
        ["replaced_by"],
        unique=False,
        postgresql_where=sa.text("replaced_by IS NOT NULL"),
        sqlite_where=sa.text("replaced_by IS NOT NULL"),
    )
    op.create_index(
        "lore_yearly",
        "lore",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("yearly"),
        sqlite_where=sa.text("yearly"),
    )
    op.add_column(
        "profiles",
        sa.Column("dreaming_repeating", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column("profiles", sa.Column("quiet_until", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "profiles", sa.Column("quiet_decided_at", sa.DateTime(timezone=True), nullable=True)
    )
    op.add_column("profiles", sa.Column("restored_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "profiles",
        sa.Column("embedded_writer", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
