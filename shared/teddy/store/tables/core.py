"""Profiles, their conversations, and the ledger."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from teddy.store.tables.columns import (
    Instant,
    Serial,
    index_where,
    metadata,
    of_execution,
    owner,
    required,
)

# One row, for what concerns every profile.
switches = Table(
    "switches",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("paused_until", Instant),
    Column("breaker_opened_at", Instant),
    Column("breaker_probe_at", Instant),
)

# When each service last finished a sweep. A worker can be alive and yet consume nothing.
pulses = Table(
    "pulses",
    metadata,
    Column("service", Text, primary_key=True),
    required("at", Instant),
)

EXHAUSTED = text("ambient_failures >= 3")

# A profile's row is the lock for all that belongs to it.
profiles = Table(
    "profiles",
    metadata,
    Column("id", Serial, primary_key=True),
    required("name", Text, unique=True),
    required("settings", Text),
    required("created_at", Instant),
    required("paused_until", Instant),
    required("owner_wrote_at", Instant),
    required("forgotten_until", Instant),
    required("newest_at", Instant),
    required("newest_id", BigInteger),
    required("watermark_at", Instant),
    required("watermark_id", BigInteger),
    required("scene_revision", BigInteger),
    required("ambient_slot", BigInteger),
    required("ambient_ran_at", Instant),
    required("ambient_failures", Integer),
    required("ambient_retry_at", Instant),
    required("ambient_hold_until", Instant),
    Column("ambient_due_at", Instant),
    required("cursor_at", Instant),
    required("cursor_id", BigInteger),
    required("dreaming_failures", Integer),
    required("dreaming_backoff_until", Instant),
    Column("dreaming_due_at", Instant),
    index_where("profiles_ambient_due", "ambient_due_at IS NOT NULL", "ambient_due_at"),
    index_where("profiles_dreaming_due", "dreaming_due_at IS NOT NULL", "dreaming_due_at"),
    index_where("profiles_exhausted", EXHAUSTED.text, "name"),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("key", Text),
    Column("route", Text),
    required("active_at", Instant),
    required("high_water", BigInteger),
    Column("owner_wrote_at", Instant),
    Column("unanswered", Text),
    Column("unanswered_since", Instant),
    UniqueConstraint("profile_id", "key"),
    index_where("sessions_on_route", "route IS NOT NULL", "profile_id", "route", "active_at"),
    index_where("sessions_unanswered", "unanswered_since IS NOT NULL", "unanswered_since"),
    sqlite_autoincrement=True,
)

# Ids alone, so that a message is recognised when it comes again, long after its text is gone.
messages = Table(
    "messages",
    metadata,
    Column(
        "session_id", BigInteger, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True
    ),
    Column("key", Text, primary_key=True),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("completed_at", Instant),
    required("arrived_at", Instant, index=True),
    required("user_text", Text),
    required("assistant_text", Text),
    Column("claimed_by", Text),
    Column("consumed_by", Text),
    Index("sources_in_order", "profile_id", "completed_at", "id"),
    index_where("sources_claimed", "claimed_by IS NOT NULL", "claimed_by"),
    sqlite_autoincrement=True,
)

# Queries spell these conditions as the partial indexes do, or a planner will not use them.
QUEUED = text("executions.state = 'queued'")
LIVE = text("executions.state IN ('queued', 'running')")

executions = Table(
    "executions",
    metadata,
    Column("id", Text, primary_key=True),
    owner(),
    required("job", Text),
    Column("slot", BigInteger),
    required("manual", Boolean),
    required("state", Text),
    Column("fault", Text),
    required("queued_at", Instant, index=True),
    Column("started_at", Instant),
    Column("finished_at", Instant),
    required("deadline", Instant),
    UniqueConstraint("profile_id", "job", "slot"),
    index_where("executions_queued", "state = 'queued'", "job", "queued_at"),
    index_where("executions_live", "state IN ('queued', 'running')", "profile_id"),
    index_where("executions_by_deadline", "state IN ('queued', 'running')", "deadline"),
)

# A model's answer, unparsed.
outputs = Table(
    "outputs",
    metadata,
    of_execution(),
    required("text", Text),
    required("stored_at", Instant, index=True),
)

# Runs that changed since status last looked, written in the transaction that changed them.
changes = Table(
    "changes",
    metadata,
    Column("id", Serial, primary_key=True),
    required("run_id", Text),
    required("at", Instant),
)
