"""Profiles."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Integer,
    Table,
    Text,
    false,
    text,
)

from teddy.db.columns import Holds, Instant, Serial, index_where, metadata, required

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
    required("dreaming_repeating", Boolean, server_default=false()),
    Column("quiet_until", Instant),
    Column("quiet_decided_at", Instant),
    Column("restored_at", Instant),
    # A copy of the setting, so that a query can tell which runs need no chat model.
    required("embedded_writer", Boolean, server_default=false()),
    index_where("profiles_ambient_due", "ambient_due_at IS NOT NULL", "ambient_due_at"),
    index_where("profiles_dreaming_due", "dreaming_due_at IS NOT NULL", "dreaming_due_at"),
    index_where("profiles_exhausted", EXHAUSTED.text, "name"),
    sqlite_autoincrement=True,
    info={"holds": Holds.SETTINGS},
)
