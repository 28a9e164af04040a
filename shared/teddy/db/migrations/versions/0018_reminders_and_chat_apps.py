"""Reminders and their handoffs, the person whose a token is, and endpoints set in a browser."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    profile = sa.ForeignKey("profiles.id", ondelete="CASCADE", name="reminders_profile_id_fk")
    op.create_table(
        "reminders",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), profile, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("set_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("repeats", sa.Text()),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("run_id", sa.Text()),
        sa.Column("source_id", sa.BigInteger()),
        sa.Column("is_reply", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("reminders_pk")),
        sqlite_autoincrement=True,
    )
    for column in ("profile_id", "due_at"):
        op.create_index(f"reminders_{column}_index", "reminders", [column])
    op.add_column("handoffs", sa.Column("reminder_id", sa.BigInteger()))
    op.add_column("handoffs", sa.Column("reminder_at", sa.DateTime(timezone=True)))
    op.add_column("tokens", sa.Column("person", sa.Text()))
    op.add_column("switches", sa.Column("endpoints", sa.Text()))
