"""The incidents that are known, so that several web processes send each alert once."""

from sqlalchemy import Column, Table, Text

from teddy.db.columns import Holds, Instant, metadata, required

incidents = Table(
    "incidents",
    metadata,
    Column("key", Text, primary_key=True),
    required("meaning", Text),
    required("phase", Text),
    required("since", Instant),
    info={"holds": Holds.NO_PROFILE},
)
