"""The ledger, its answers and receipts, and what holds for all runs."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from teddy.db.columns import (
    Holds,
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
    Column("breaker_cause", Text),
    Column("endpoints", Text),
    info={"holds": Holds.NO_PROFILE},
)

# When each service last finished a sweep. A worker can be alive and yet consume nothing.
pulses = Table(
    "pulses",
    metadata,
    Column("service", Text, primary_key=True),
    required("at", Instant),
    info={"holds": Holds.NO_PROFILE},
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
    info={"holds": Holds.HISTORY},
)

# A model's answer, unparsed.
outputs = Table(
    "outputs",
    metadata,
    of_execution(),
    required("text", Text),
    required("stored_at", Instant, index=True),
    info={"holds": Holds.TEXT},
)

# Runs that changed since status last looked, written in the transaction that changed them.
changes = Table(
    "changes",
    metadata,
    Column("id", Serial, primary_key=True),
    required("run_id", Text),
    required("at", Instant),
    info={"holds": Holds.NO_PROFILE},
)

receipts = Table(
    "receipts",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    owner(index=True),
    required("body", Text),
    required("digest", Text),
    info={"holds": Holds.HISTORY},
)

# What each call of the chat model cost; while it is under way, the most that it may. A preview
# has no execution, so there is no foreign key.
model_calls = Table(
    "model_calls",
    metadata,
    Column("run_id", Text, primary_key=True),
    owner(),
    required("job", Text),
    required("at", Instant, index=True),
    required("prompt_tokens", Integer),
    required("reply_tokens", Integer),
    Index("model_calls_in_order", "profile_id", "at"),
    info={"holds": Holds.HISTORY},
)
