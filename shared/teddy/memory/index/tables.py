"""The index. Each row goes with the source or entry that it describes."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from teddy.db import fulltext
from teddy.db.columns import Holds, Instant, index_where, metadata, owner, required

WORDS_ALONE = 0
"""In place of an encoder's tag."""
NONE_CHOSEN = 0
"""In place of the chosen encoder's tag, until an upgraded profile is queued to be read again."""


def _index_of(described: str, name: str, holds: Holds) -> Table:
    row = ForeignKey(f"{described}.id", ondelete="CASCADE")
    table = Table(
        name,
        metadata,
        Column("id", BigInteger, row, primary_key=True),
        owner(),
        required("waiting", Boolean),
        # The tag of the encoder that last read it, or tried to.
        Column("encoder", Integer),
        # What a search reads of every row: see `sketches`.
        Column("sketch", Text),
        # A keyed digest for each of its terms.
        Column("terms", Text),
        # See `documents.split`.
        Column("vectors", LargeBinary),
        Index(f"{name}_sketches", "profile_id", "id", "sketch"),
        index_where(f"{name}_waiting", "waiting", "profile_id", "id"),
        info={"holds": holds},
    )
    return fulltext.attach(table)


source_index = _index_of("sources", "source_index", Holds.TEXT)
entry_index = _index_of("lore", "entry_index", Holds.KNOWLEDGE)

indexes = Table(
    "indexes",
    metadata,
    owner(primary_key=True),
    # Keys the digests. Full-text indexes drop deleted words late, and without it those say nothing.
    required("salt", Text),
    # The tag of the encoder that has read every row that is not waiting.
    Column("encoder", Integer),
    # The tags of the encoder in use, and of the one that the owner's language calls for.
    required("chosen", Integer, server_default="0"),
    required("wanted", Integer, server_default="1"),
    required("in_english", Integer, server_default="0"),
    required("not_in_english", Integer, server_default="0"),
    Index("indexes_outdated", "chosen", "encoder"),
    Index("indexes_wanting", "chosen", "wanted"),
    # The profile's place in line. Null while nothing waits.
    Column("due_at", Instant),
    index_where("indexes_due", "due_at IS NOT NULL", "due_at"),
    info={"holds": Holds.KNOWLEDGE},
)
