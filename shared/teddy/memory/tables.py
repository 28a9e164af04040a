"""The field book."""

from sqlalchemy import (
    Column,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from teddy.db.columns import Instant, Serial, metadata, owner, required

lore = Table(
    "lore",
    metadata,
    Column("id", Serial, primary_key=True),
    owner(),
    required("gist", Text),
    required("text", Text),
    required("source_ids", Text),
    required("first_at", Instant),
    required("last_at", Instant),
    required("times_noted", Integer),
    UniqueConstraint("profile_id", "gist"),
    sqlite_autoincrement=True,
)
