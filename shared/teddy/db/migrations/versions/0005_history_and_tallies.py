"""History and tallies."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    troubled = sa.text(
        "reason IN ('no_valid_receipt', 'unknown', "
        "'delivery_failed', 'delivery_rejected', 'delivery_unconfirmed')"
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("after_run_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("audit_pk")),
    )
    op.create_table(
        "history",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("hour", sa.Integer(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("item", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", name=op.f("history_pk")),
    )
    op.create_index(
        "history_by_category", "history", ["profile_id", "category", "at", "run_id"], unique=False
    )
    op.create_index(
        "history_by_job", "history", ["profile_id", "job", "at", "run_id"], unique=False
    )
    op.create_index("history_in_order", "history", ["profile_id", "at", "run_id"], unique=False)
    op.create_index(
        "history_troubled",
        "history",
        ["at"],
        unique=False,
        postgresql_where=troubled,
        sqlite_where=troubled,
    )
    op.create_table(
        "tallies",
        sa.Column("hour", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("runs", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hour", "job", "category", "reason", name=op.f("tallies_pk")),
    )
    op.create_index(
        "pointers_damaged",
        "pointers",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("damaged"),
        sqlite_where=sa.text("damaged"),
    )
    op.create_index(
        "profiles_exhausted",
        "profiles",
        ["name"],
        unique=False,
        postgresql_where=sa.text("ambient_failures >= 3"),
        sqlite_where=sa.text("ambient_failures >= 3"),
    )
