"""The Hermes homes that intake follows."""

from sqlalchemy import BigInteger, Column, Double, Table, Text

from teddy.store.tables.columns import Instant, metadata, owner, required

feeds = Table(
    "feeds",
    metadata,
    owner(primary_key=True),
    required("settings", Text),
    required("followed_at", Instant),
    required("cursor_row", BigInteger),
    required("cursor_stamp", Double),
    Column("read_at", Instant),
    Column("trouble", Text),
)
