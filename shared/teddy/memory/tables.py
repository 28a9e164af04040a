"""The field book: its entries, and the statements that they are made of."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    Time,
    false,
)

from teddy.db.columns import Holds, Instant, Serial, index_where, metadata, owner, required

PASSING = "expires_on IS NOT NULL AND state = 'current'"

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
    Column("asked", Text),
    required("topic", Text, server_default="other"),
    Column("attribute", Text),
    required("relation", Text, server_default="owner"),
    Column("name", Text),
    required("filed_by_owner", Boolean, server_default=false()),
    Column("expires_on", Date),
    Column("at", Time),
    Column("sort", Text),
    Column("event_name", Text),
    Column("standing", Text),
    Column("questioned_by", BigInteger),
    # When a rereading found or dated it. An event that was over by then earns no message.
    Column("found_on", Date),
    index_where("lore_passing", PASSING, "expires_on"),
    index_where("lore_questioned", "questioned_by IS NOT NULL", "questioned_by"),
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
    # Only for an entry from before 0007: how often it had been noted.
    Column("times_noted", Integer),
    Column("asked", Text),
    # A digest of its words. Statements that share one say the same, with no link.
    required("gist", Text, server_default=""),
    # `Fields`, once a reader has given them.
    Column("fields", Text),
    # `Timing`, where it is not worked out from the words.
    Column("set_dates", Text),
    # Null until it has been related to the others.
    Column("vector", LargeBinary),
    Index("statements_alike", "profile_id", "gist"),
    Index("statements_in_order", "profile_id", "said_at"),
    index_where("statements_unlinked", "vector IS NULL", "profile_id"),
    sqlite_autoincrement=True,
    info={"holds": Holds.KNOWLEDGE},
)


def _end(name: str, *, index: bool = False) -> Column[int]:
    statement = ForeignKey("statements.id", ondelete="CASCADE")
    return Column(name, BigInteger, statement, primary_key=True, index=index)


# What a later statement does to an earlier one.
links = Table(
    "links",
    metadata,
    _end("earlier_id"),
    _end("later_id", index=True),
    owner(index=True),
    required("kind", Text),
    # Found by the embedded reader, which would find it again.
    required("learned", Boolean),
    info={"holds": Holds.KNOWLEDGE},
)
