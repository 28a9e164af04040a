"""The field book: its entries, and the statements that they are made of."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from teddy.db.columns import Holds, Instant, Serial, index_where, metadata, owner, required

lore = Table(
    "lore",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    # Not unique: "My exam is tomorrow" may be said of two exams.
    required("gist", Text),
    required("text", Text),
    required("source_ids", Text),
    required("first_at", Instant),
    required("last_at", Instant),
    required("times_noted", Integer),
    required("kind", Text, server_default="fact"),
    Column("on", Date),
    Column("until", Date),
    required("yearly", Boolean, server_default=false()),
    required("state", Text, server_default="current"),
    Column("replaced_by", BigInteger),
    Column("superseded_at", Instant),
    required("by", Text, server_default="quote"),
    required("pinned", Boolean, server_default=false()),
    # When the owner last wrote it, edited it or made it current. No reader changes it after that.
    Column("held_at", Instant),
    # What is said after this makes a new entry.
    Column("dismissed_at", Instant),
    Column("corrected_from", Text),
    required("private", Boolean, server_default=false()),
    # The exchange in which the owner asked to forget it, until they confirm or undo that.
    Column("forget_source_id", BigInteger),
    Index("lore_in_order", "profile_id", "last_at", "id"),
    index_where("lore_events", "kind = 'event' AND state = 'current'", "profile_id", "on"),
    index_where("lore_yearly", "yearly", "profile_id"),
    index_where("lore_replaced", "replaced_by IS NOT NULL", "replaced_by"),
    index_where("lore_pinned", "pinned", "profile_id"),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)

# Each time that something was said. Entries are built from these, in order of when they were said.
statements = Table(
    "statements",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(index=True),
    Column(
        "entry_id",
        BigInteger,
        ForeignKey("lore.id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    required("text", Text),
    required("by", Text),
    required("source_ids", Text),
    required("first_at", Instant),
    required("said_at", Instant),
    # The ids of the entries that a model says it replaces.
    required("replaces", Text, server_default="[]"),
    # Only for an entry from before 0007: how often it had been noted.
    Column("times_noted", Integer),
    required("dated_by_owner", Boolean, server_default=false()),
    # What the rules make of the text. Null until they have read it.
    Column("meaning", Text),
    index_where("statements_unread", "meaning IS NULL", "profile_id"),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)

# The words and subjects by which a statement is found when another may bear on it.
statement_keys = Table(
    "statement_keys",
    metadata,
    Column(
        "statement_id",
        BigInteger,
        ForeignKey("statements.id", ondelete="CASCADE"),
        primary_key=True,
    ),
    Column("key", Text, primary_key=True),
    owner(),
    required("said_at", Instant),
    Index("statement_keys_in_order", "profile_id", "key", "said_at", "statement_id"),
    info={"holds": Holds.KNOWLEDGE},
)
