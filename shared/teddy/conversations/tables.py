"""Sessions, their messages and sources, and the agents' stores that intake follows."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from teddy.db.columns import Holds, Instant, Serial, index_where, metadata, owner, required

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
    Column("asked_position", BigInteger),
    required("asked_for_secret", Boolean, server_default=false()),
    required("secret_traces", Text, server_default=""),
    Column("secret_given_at", Instant),
    # When it was opened, or when retention last found it still in use.
    Column("looked_at", Instant, index=True),
    UniqueConstraint("profile_id", "key"),
    index_where("sessions_on_route", "route IS NOT NULL", "profile_id", "route", "active_at"),
    index_where("sessions_unanswered", "unanswered_since IS NOT NULL", "unanswered_since"),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)


# Ids alone, so that a message is recognised when it comes again, long after its text is gone.
messages = Table(
    "messages",
    metadata,
    Column(
        "session_id", BigInteger, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True
    ),
    Column("key", Text, primary_key=True),
    info={"holds": Holds.KNOWLEDGE},
)

# All that stays of an old session, or of a forgotten message's id: nothing of it that is dated
# up to `until` is taken again.
pruned_sessions = Table(
    "pruned_sessions",
    metadata,
    owner(primary_key=True),
    Column("key_digest", Text, primary_key=True),
    required("until", Instant),
    info={"holds": Holds.SETTINGS},
)

# See `tombstones`.
erased = Table(
    "erased",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("key_digest", Text),
    required("since", Instant),
    required("until", Instant),
    required("erased_at", Instant),
    Index("erased_by_key", "profile_id", "key_digest"),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)

# About how many bytes a profile holds: its last count, and what has come since.
stored_sizes = Table(
    "stored_sizes",
    metadata,
    owner(primary_key=True),
    required("size", BigInteger),
    required("counted_at", Instant),
    info={"holds": Holds.KNOWLEDGE},
)


# Replies that came with a position, and before any question that they could answer.
early_replies = Table(
    "early_replies",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(index=True),
    required("session", Text),
    required("position", BigInteger),
    required("text", Text),
    required("at", Instant),
    required("arrived_at", Instant, index=True),
    sqlite_autoincrement=True,
    info={"holds": Holds.TEXT},
)


sources = Table(
    "sources",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("completed_at", Instant),
    required("arrived_at", Instant),
    # Null unless the profile has its own `memory.keep_conversations`.
    Column("kept_until", Instant),
    required("user_text", Text),
    required("assistant_text", Text),
    Column("claimed_by", Text),
    Column("consumed_by", Text),
    # No foreign key, so that deleting a session reads no sources. Null for one from before 0006.
    Column("session_id", BigInteger),
    # It is shown to no one: the owner asked to forget it, or deleted it under the last release.
    required("hidden", Boolean, server_default=false()),
    # It is no news to Ambient or Dreaming, wherever its date puts it.
    required("passed_over", Boolean, server_default=false()),
    Index("sources_in_order", "profile_id", "completed_at", "id"),
    Index("sources_in_session", "session_id", "completed_at", "id"),
    index_where("sources_kept_as_usual", "kept_until IS NULL", "arrived_at"),
    index_where("sources_kept_otherwise", "kept_until IS NOT NULL", "kept_until"),
    index_where("sources_claimed", "claimed_by IS NOT NULL", "claimed_by"),
    index_where("sources_hidden", "hidden", "profile_id"),
    sqlite_autoincrement=True,
    info={"holds": Holds.TEXT},
)

feeds = Table(
    "feeds",
    metadata,
    owner(primary_key=True),
    Column("agent", Text, primary_key=True),
    required("settings", Text),
    required("followed_at", Instant),
    # In a form that only the agent reads. Null at the start.
    Column("cursor", Text),
    Column("read_at", Instant),
    Column("trouble", Text),
    info={"holds": Holds.SETTINGS},
)

# The agent's own records of Teddy's messages, by which Dreaming confirms that they arrived.
mirrors = Table(
    "mirrors",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("session", Text),
    required("position", BigInteger),
    required("text_digest", Text),
    required("at", Instant),
    required("arrived_at", Instant, index=True),
    required("examined", Boolean),
    Index("mirrors_by_text", "profile_id", "text_digest"),
    index_where("mirrors_new", "NOT examined", "profile_id"),
    sqlite_autoincrement=True,
    info={"holds": Holds.HISTORY},
)
