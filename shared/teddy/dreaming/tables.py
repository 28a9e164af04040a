"""Briefs, the agenda's notes, the journal, handoffs, and the mirrors that confirm them."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Index, Table, Text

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

# What a run showed its model, by reference, so that the draft can be checked against it.
briefs = Table(
    "briefs",
    metadata,
    of_execution(),
    required("source_ids", Text),
    required("newest_at", Instant),
    required("newest_id", BigInteger),
    Column("session", Text),
    Column("follow_up_of", Text),
    required("had_news", Boolean),
    required("entry_ids", Text, server_default="[]"),
    required("occasion_ids", Text, server_default="[]"),
    info={"holds": Holds.DERIVED},
)

follow_ups = Table(
    "follow_ups",
    metadata,
    of_execution(),
    owner(index=True),
    required("due_at", Instant),
    required("source_ids", Text),
    info={"holds": Holds.DERIVED},
)

# What was done about a subject. It holds no words, only salted digests of them.
memos = Table(
    "memos",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(index=True),
    required("did", Text),
    required("day", Date),
    Column("run_id", Text, index=True),
    required("source_ids", Text),
    Column("expires_at", Instant, index=True),
    Column("entry_id", BigInteger),
    Column("first_day", Date),
    Column("last_day", Date),
    required("yearly", Boolean),
    required("salt", Text),
    required("digests", Text),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)

journal = Table(
    "journal",
    metadata,
    Column("run_id", Text, primary_key=True),
    owner(),
    required("at", Instant, index=True),
    required("outcome", Text),
    Column("fault", Text),
    required("text", Text),
    required("reason", Text),
    required("source_ids", Text),
    required("entry_ids", Text),
    required("dropped_ids", Text),
    Column("quiet_until", Instant),
    Column("revisit_at", Instant),
    Column("feedback", Text),
    Index("journal_in_order", "profile_id", "run_id"),
    info={"holds": Holds.TEXT},
)

pointers = Table(
    "pointers",
    metadata,
    owner(primary_key=True),
    required("run_id", Text),
    required("receipt_digest", Text),
    required("pending", Boolean),
    required("damaged", Boolean),
    index_where("pointers_pending", "pending", "profile_id"),
    index_where("pointers_damaged", "damaged", "profile_id"),
    info={"holds": Holds.HISTORY},
)

# The outbox: a message's text, and a copy of its receipt's state that sweeps can search.
handoffs = Table(
    "handoffs",
    metadata,
    Column("run_id", Text, primary_key=True),
    owner(),
    required("is_test", Boolean),
    Column("text", Text),
    required("text_digest", Text),
    required("gist", Text),
    required("handed_at", Instant),
    required("delivery", Text),
    Column("attempted_at", Instant),
    Column("next_attempt_at", Instant),
    Column("deadline", Instant),
    Column("mirror_id", BigInteger, unique=True),
    # A reminder's handoff has no pointer, so that neither kind of message waits for the other.
    Column("reminder_id", BigInteger),
    Column("reminder_at", Instant),
    Index("handoffs_in_order", "profile_id", "handed_at"),
    index_where("handoffs_waiting", "next_attempt_at IS NOT NULL", "next_attempt_at"),
    index_where("handoffs_open", "deadline IS NOT NULL", "deadline"),
    index_where("handoffs_with_text", "text IS NOT NULL", "handed_at"),
    info={"holds": Holds.HISTORY},
)
