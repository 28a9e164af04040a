"""Ambient and Dreaming."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "changes",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("changes_pk")),
    )
    op.create_table(
        "profiles",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("paused_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("owner_wrote_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("forgotten_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("newest_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("newest_id", sa.BigInteger(), nullable=False),
        sa.Column("watermark_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("watermark_id", sa.BigInteger(), nullable=False),
        sa.Column("scene_revision", sa.BigInteger(), nullable=False),
        sa.Column("ambient_slot", sa.BigInteger(), nullable=False),
        sa.Column("ambient_ran_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ambient_failures", sa.Integer(), nullable=False),
        sa.Column("ambient_retry_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ambient_hold_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ambient_due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cursor_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("cursor_id", sa.BigInteger(), nullable=False),
        sa.Column("dreaming_failures", sa.Integer(), nullable=False),
        sa.Column("dreaming_backoff_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("dreaming_due_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("profiles_pk")),
        sa.UniqueConstraint("name", name=op.f("profiles_name_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "profiles_ambient_due",
        "profiles",
        ["ambient_due_at"],
        unique=False,
        postgresql_where=sa.text("ambient_due_at IS NOT NULL"),
        sqlite_where=sa.text("ambient_due_at IS NOT NULL"),
    )
    op.create_index(
        "profiles_dreaming_due",
        "profiles",
        ["dreaming_due_at"],
        unique=False,
        postgresql_where=sa.text("dreaming_due_at IS NOT NULL"),
        sqlite_where=sa.text("dreaming_due_at IS NOT NULL"),
    )
    op.create_table(
        "pulses",
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("service", name=op.f("pulses_pk")),
    )
    op.create_table(
        "switches",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("paused_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("breaker_opened_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("breaker_probe_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("switches_pk")),
    )
    op.create_table(
        "batches",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("packet", sa.Text(), nullable=True),
        sa.Column("packet_digest", sa.Text(), nullable=False),
        sa.Column("newest_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("newest_id", sa.BigInteger(), nullable=False),
        sa.Column("source_count", sa.Integer(), nullable=False),
        sa.Column("passed_over", sa.Integer(), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("lifetime_seconds", sa.Double(), nullable=False),
        sa.Column("uncertain_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cause", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("lore_count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("batches_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("batches_pk")),
    )
    op.create_index(op.f("batches_profile_id_index"), "batches", ["profile_id"], unique=False)
    op.create_index(
        "batches_with_text",
        "batches",
        ["claimed_at"],
        unique=False,
        postgresql_where=sa.text("packet IS NOT NULL"),
        sqlite_where=sa.text("packet IS NOT NULL"),
    )
    op.create_index(
        "one_open_batch_a_profile",
        "batches",
        ["profile_id"],
        unique=True,
        postgresql_where=sa.text("closed_at IS NULL"),
        sqlite_where=sa.text("closed_at IS NULL"),
    )
    op.create_table(
        "executions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("slot", sa.BigInteger(), nullable=True),
        sa.Column("manual", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=True),
        sa.Column("queued_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"],
            ["profiles.id"],
            name=op.f("executions_profile_id_fk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("executions_pk")),
        sa.UniqueConstraint(
            "profile_id", "job", "slot", name=op.f("executions_profile_id_job_slot_key")
        ),
    )
    op.create_index(
        "executions_by_deadline",
        "executions",
        ["deadline"],
        unique=False,
        postgresql_where=sa.text("state IN ('queued', 'running')"),
        sqlite_where=sa.text("state IN ('queued', 'running')"),
    )
    op.create_index(
        "executions_live",
        "executions",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("state IN ('queued', 'running')"),
        sqlite_where=sa.text("state IN ('queued', 'running')"),
    )
    op.create_index(
        "executions_queued",
        "executions",
        ["job", "queued_at"],
        unique=False,
        postgresql_where=sa.text("state = 'queued'"),
        sqlite_where=sa.text("state = 'queued'"),
    )
    op.create_index(op.f("executions_queued_at_index"), "executions", ["queued_at"], unique=False)
    op.create_table(
        "handoffs",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("is_test", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("gist", sa.Text(), nullable=False),
        sa.Column("handed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("delivery", sa.Text(), nullable=False),
        sa.Column("attempted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=True),
        sa.Column("mirror_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("handoffs_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("handoffs_pk")),
        sa.UniqueConstraint("mirror_id", name=op.f("handoffs_mirror_id_key")),
    )
    op.create_index("handoffs_in_order", "handoffs", ["profile_id", "handed_at"], unique=False)
    op.create_index(
        "handoffs_open",
        "handoffs",
        ["deadline"],
        unique=False,
        postgresql_where=sa.text("deadline IS NOT NULL"),
        sqlite_where=sa.text("deadline IS NOT NULL"),
    )
    op.create_index(
        "handoffs_waiting",
        "handoffs",
        ["next_attempt_at"],
        unique=False,
        postgresql_where=sa.text("next_attempt_at IS NOT NULL"),
        sqlite_where=sa.text("next_attempt_at IS NOT NULL"),
    )
    op.create_index(
        "handoffs_with_text",
        "handoffs",
        ["handed_at"],
        unique=False,
        postgresql_where=sa.text("text IS NOT NULL"),
        sqlite_where=sa.text("text IS NOT NULL"),
    )
    op.create_table(
        "lore",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("gist", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.Column("first_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("times_noted", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("lore_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("lore_pk")),
        sa.UniqueConstraint("profile_id", "gist", name=op.f("lore_profile_id_gist_key")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mirrors",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("arrived_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("examined", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("mirrors_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("mirrors_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("mirrors_arrived_at_index"), "mirrors", ["arrived_at"], unique=False)
    op.create_index("mirrors_by_text", "mirrors", ["profile_id", "text_digest"], unique=False)
    op.create_index(
        "mirrors_new",
        "mirrors",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("NOT examined"),
        sqlite_where=sa.text("NOT examined"),
    )
    op.create_table(
        "pointers",
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("receipt_digest", sa.Text(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("damaged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("pointers_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("profile_id", name=op.f("pointers_pk")),
    )
    op.create_index(
        "pointers_pending",
        "pointers",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("pending"),
        sqlite_where=sa.text("pending"),
    )
    op.create_table(
        "receipts",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("receipts_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "revision", name=op.f("receipts_pk")),
    )
    op.create_index(op.f("receipts_profile_id_index"), "receipts", ["profile_id"], unique=False)
    op.create_table(
        "sessions",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("route", sa.Text(), nullable=True),
        sa.Column("active_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("high_water", sa.BigInteger(), nullable=False),
        sa.Column("owner_wrote_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("unanswered", sa.Text(), nullable=True),
        sa.Column("unanswered_since", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("sessions_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("sessions_pk")),
        sa.UniqueConstraint("profile_id", "key", name=op.f("sessions_profile_id_key_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "sessions_on_route",
        "sessions",
        ["profile_id", "route", "active_at"],
        unique=False,
        postgresql_where=sa.text("route IS NOT NULL"),
        sqlite_where=sa.text("route IS NOT NULL"),
    )
    op.create_index(
        "sessions_unanswered",
        "sessions",
        ["unanswered_since"],
        unique=False,
        postgresql_where=sa.text("unanswered_since IS NOT NULL"),
        sqlite_where=sa.text("unanswered_since IS NOT NULL"),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("completed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("arrived_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_text", sa.Text(), nullable=False),
        sa.Column("assistant_text", sa.Text(), nullable=False),
        sa.Column("claimed_by", sa.Text(), nullable=True),
        sa.Column("consumed_by", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("sources_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("sources_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("sources_arrived_at_index"), "sources", ["arrived_at"], unique=False)
    op.create_index(
        "sources_claimed",
        "sources",
        ["claimed_by"],
        unique=False,
        postgresql_where=sa.text("claimed_by IS NOT NULL"),
        sqlite_where=sa.text("claimed_by IS NOT NULL"),
    )
    op.create_index(
        "sources_in_order", "sources", ["profile_id", "completed_at", "id"], unique=False
    )
    op.create_table(
        "briefs",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.Column("newest_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("newest_id", sa.BigInteger(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("follow_up_of", sa.Text(), nullable=True),
        sa.Column("had_news", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["executions.id"], name=op.f("briefs_run_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("briefs_pk")),
    )
    op.create_table(
        "follow_ups",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("source_ids", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"],
            ["profiles.id"],
            name=op.f("follow_ups_profile_id_fk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["executions.id"], name=op.f("follow_ups_run_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("follow_ups_pk")),
    )
    op.create_index(op.f("follow_ups_profile_id_index"), "follow_ups", ["profile_id"], unique=False)
    op.create_table(
        "messages",
        sa.Column("session_id", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name=op.f("messages_session_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session_id", "key", name=op.f("messages_pk")),
    )
    op.create_table(
        "outputs",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("stored_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["executions.id"], name=op.f("outputs_run_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("outputs_pk")),
    )
    op.create_index(op.f("outputs_stored_at_index"), "outputs", ["stored_at"], unique=False)
    op.create_table(
        "scenes",
        sa.Column("profile_id", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("scene", sa.Text(), nullable=False),
        sa.Column("as_of", sa.DateTime(timezone=True), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["profile_id"], ["profiles.id"], name=op.f("scenes_profile_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["batches.run_id"], name=op.f("scenes_run_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("profile_id", "revision", name=op.f("scenes_pk")),
        sa.UniqueConstraint("run_id", name=op.f("scenes_run_id_key")),
    )
    op.execute("INSERT INTO switches (id) VALUES (1)")
