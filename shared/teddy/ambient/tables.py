"""Batches, and the scenes that come of them."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Integer,
    Table,
    Text,
    text,
)

from teddy.db.columns import Holds, Instant, index_where, metadata, owner, required

RELEASED_WITH_TEXT = text("packet IS NOT NULL AND cause <> 'imported'")

# No foreign key to the ledger: a batch must outlive its execution to report it missing.
batches = Table(
    "batches",
    metadata,
    Column("run_id", Text, primary_key=True),
    owner(index=True),
    Column("packet", Text),
    required("packet_digest", Text),
    required("newest_at", Instant),
    required("newest_id", BigInteger),
    required("source_count", Integer),
    required("passed_over", Integer),
    required("claimed_at", Instant),
    required("lifetime_seconds", Double),
    Column("uncertain_since", Instant),
    Column("closed_at", Instant),
    Column("cause", Text),
    Column("reason", Text),
    required("lore_count", Integer, default=0),
    index_where("one_open_batch_a_profile", "closed_at IS NULL", "profile_id", unique=True),
    index_where("batches_with_text", "packet IS NOT NULL", "claimed_at"),
    index_where("batches_released", RELEASED_WITH_TEXT.text, "profile_id"),
    info={"holds": Holds.HISTORY},
)

scenes = Table(
    "scenes",
    metadata,
    owner(primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column(
        "run_id",
        Text,
        ForeignKey("batches.run_id", ondelete="CASCADE"),
        nullable=False,
        unique=True,
    ),
    required("kind", Text),
    required("scene", Text),
    required("as_of", Instant),
    required("published_at", Instant),
    required("expires_at", Instant),
    info={"holds": Holds.DERIVED},
)
