"""The reminders that are still to be sent."""

from sqlalchemy import BigInteger, Boolean, Column, Table, Text

from teddy.db.columns import Holds, Instant, Serial, metadata, owner, required

reminders = Table(
    "reminders",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(index=True),
    required("text", Text),
    required("set_at", Instant),
    required("at", Instant),
    Column("repeats", Text),
    # When the scheduler looks at it: at its time, and again while it is held or on its way.
    required("due_at", Instant, index=True),
    Column("run_id", Text),
    Column("source_id", BigInteger),
    required("is_reply", Boolean),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)
