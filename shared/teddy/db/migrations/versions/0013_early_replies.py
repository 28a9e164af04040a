"""Keep a reply that comes before its question."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("asked_position", sa.BigInteger(), nullable=True))
    profile = sa.ForeignKey("profiles.id", ondelete="CASCADE", name="early_replies_profile_id_fk")
    op.create_table(
        "early_replies",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), profile, nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("arrived_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("early_replies_pk")),
        sqlite_autoincrement=True,
    )
    for column in ("profile_id", "arrived_at"):
        op.create_index(op.f(f"early_replies_{column}_index"), "early_replies", [column])
