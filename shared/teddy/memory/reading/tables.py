"""What is still to be read, and the claims on it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from teddy.db.columns import Holds, Instant, index_where, metadata, of_execution, owner, required

# One run's claim. It holds no text: the sources never change, and the digest shows that.
readings = Table(
    "readings",
    metadata,
    of_execution(),
    owner(index=True),
    required("reader", Text),
    required("source_count", Integer),
    # Emptied when the claim closes, since a guess at the text could be checked by it.
    required("packet_digest", Text),
    # The entries that a model was shown, and so may replace.
    required("entry_ids", Text),
    required("claimed_at", Instant),
    required("lifetime_seconds", Double),
    Column("closed_at", Instant),
    Column("reason", Text),
    required("lore_count", Integer, default=0),
    index_where("one_open_reading_a_profile", "closed_at IS NULL", "profile_id", unique=True),
    info={"holds": Holds.HISTORY},
)

# A source's row goes in the transaction that notes what it said.
unread = Table(
    "unread",
    metadata,
    Column("source_id", BigInteger, ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    owner(),
    required("completed_at", Instant),
    required("failures", Integer),
    # How much of a long message a chat model has read so far.
    required("read_to", Integer, server_default="0"),
    # It was read before, by another reader or encoder.
    required("again", Boolean, server_default=false()),
    Column("claimed_by", Text, ForeignKey("readings.run_id", ondelete="SET NULL")),
    Index("unread_in_order", "profile_id", "failures", "completed_at", "source_id"),
    index_where("unread_claimed", "claimed_by IS NOT NULL", "claimed_by"),
    info={"holds": Holds.TEXT},
)

reading_turns = Table(
    "reading_turns",
    metadata,
    owner(primary_key=True),
    # Null while there is nothing to read.
    Column("due_at", Instant),
    # Readings that have failed in a row.
    required("failures", Integer),
    # The owner has agreed to what a chat model's reading of the present backlog costs.
    required("agreed", Boolean, server_default=false()),
    # A copy of the setting `memory.reader`, by which runs are picked.
    Column("reader", Text),
    index_where("reading_turns_due", "due_at IS NOT NULL", "due_at"),
    info={"holds": Holds.KNOWLEDGE},
)
