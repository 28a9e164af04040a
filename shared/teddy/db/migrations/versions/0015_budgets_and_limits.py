"""Count tokens and stored data, keep the cause of an outage, and prune old sessions."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("switches", sa.Column("breaker_cause", sa.Text(), nullable=True))
    op.add_column(
        "reading_turns",
        sa.Column("agreed", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.create_table(
        "model_calls",
        sa.Column("run_id", sa.Text(), nullable=False),
        _owner("model_calls"),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("prompt_tokens", sa.Integer(), nullable=False),
        sa.Column("reply_tokens", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", name=op.f("model_calls_pk")),
    )
    op.create_index(op.f("model_calls_at_index"), "model_calls", ["at"])
    op.create_index("model_calls_in_order", "model_calls", ["profile_id", "at"])
    op.create_table(
        "stored_sizes",
        _owner("stored_sizes"),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("counted_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("profile_id", name=op.f("stored_sizes_pk")),
    )
    op.add_column("sessions", sa.Column("looked_at", sa.DateTime(timezone=True), nullable=True))
    op.execute("UPDATE sessions SET looked_at = active_at")
    op.create_index(op.f("sessions_looked_at_index"), "sessions", ["looked_at"])
    op.create_table(
        "pruned_sessions",
        _owner("pruned_sessions"),
        sa.Column("key_digest", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("profile_id", "key_digest", name=op.f("pruned_sessions_pk")),
    )
    op.create_table(
        "incidents",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("meaning", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("incidents_pk")),
    )


def _owner(table: str) -> sa.Column[int]:
    profile = sa.ForeignKey("profiles.id", ondelete="CASCADE", name=f"{table}_profile_id_fk")
    return sa.Column("profile_id", sa.BigInteger(), profile, nullable=False)
