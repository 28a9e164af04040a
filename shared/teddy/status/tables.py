"""The projection. All of it can be rebuilt, and only `teddy.status.projection` changes history.

Nothing here has a foreign key: a row that a cascade took would leave its tally wrong.
"""

from sqlalchemy import BigInteger, Column, Index, Integer, Table, Text

from teddy.db.columns import Holds, Instant, metadata, required

history = Table(
    "history",
    metadata,
    Column("run_id", Text, primary_key=True),
    required("profile_id", BigInteger),
    required("at", Instant),
    required("hour", Integer),
    required("job", Text),
    required("category", Text),
    required("reason", Text),
    required("item", Text),
    Index("history_in_order", "profile_id", "at", "run_id"),
    Index("history_by_job", "profile_id", "job", "at", "run_id"),
    Index("history_by_category", "profile_id", "category", "at", "run_id"),
    Index("history_by_outcome", "category", "at"),
    info={"holds": Holds.HISTORY},
)

# How many rows of the history are alike. An hour is counted from 1970.
tallies = Table(
    "tallies",
    metadata,
    Column("hour", Integer, primary_key=True, autoincrement=False),
    Column("job", Text, primary_key=True),
    Column("category", Text, primary_key=True),
    Column("reason", Text, primary_key=True),
    required("runs", BigInteger),
    info={"holds": Holds.HISTORY},
)

# At most one row: how far the audit has come. The table is also the lock on the projection.
audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("after_run_id", Text),
    info={"holds": Holds.NO_PROFILE},
)

# What alerts know to be wrong, so that several web processes send each alert once.
incidents = Table(
    "incidents",
    metadata,
    Column("key", Text, primary_key=True),
    required("meaning", Text),
    required("phase", Text),
    required("since", Instant),
    info={"holds": Holds.NO_PROFILE},
)
