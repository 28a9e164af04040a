"""Finding a profile's entries and sources."""

from datetime import datetime

import numpy as np
from sqlalchemy import Table, func, select

from teddy.contracts.ambient import Source
from teddy.conversations import sources as stored_sources
from teddy.conversations.tables import sources as source_rows
from teddy.db import fulltext
from teddy.db.database import Transaction
from teddy.memory.index import digests, sketches
from teddy.memory.index.tables import entry_index, indexes, source_index
from teddy.memory.rules import terms
from teddy.profiles.profiles import Profile


def entries(
    tx: Transaction,
    profile: Profile,
    query: str,
    vector: bytes | None,
    limit: int,
    *,
    bearing: bool = False,
) -> list[int]:
    """The ids of current and superseded entries, best first."""
    return _best(tx, entry_index, profile, query, vector, bearing, None)[:limit]


def sources(
    tx: Transaction,
    profile: Profile,
    query: str,
    vector: bytes | None,
    limit: int,
    *,
    bearing: bool = False,
    since: datetime | None = None,
) -> list[Source]:
    """Best first."""
    ids = _best(tx, source_index, profile, query, vector, bearing, since)[:200]
    shown = select(source_rows.c.id).where(source_rows.c.id.in_(ids), ~source_rows.c.hidden)
    found = stored_sources.get(tx, [str(id) for id in tx.scalars(shown)])
    return [found[str(id)].source for id in ids if str(id) in found][:limit]


def vector_of(tx: Transaction, entry_id: int) -> bytes | None:
    """With the entry's text, this finds what is related to it, and needs no encoder."""
    query = select(entry_index.c.vectors).where(entry_index.c.id == entry_id)
    return tx.execute(query).scalar()


def _best(
    tx: Transaction,
    index: Table,
    profile: Profile,
    query: str,
    vector: bytes | None,
    bearing: bool,
    since: datetime | None,
) -> list[int]:
    salt = tx.execute(select(indexes.c.salt).where(indexes.c.profile_id == profile.id)).scalar()
    joined = select(func.aggregate_strings(index.c.sketch, "")).where(
        index.c.profile_id == profile.id
    )
    rows = sketches.read(tx.execute(joined).scalar() or "")
    if not salt or not len(rows):
        return []
    scores = np.zeros(len(rows))
    choices = [digests.of(choice, salt) for choice in terms.of_query(query)]
    for ids in fulltext.matches(tx, index, choices):
        holds = np.isin(rows["id"], np.fromstring(ids, np.int64, sep=","))
        scores += holds * np.log(1 + len(rows) / (1 + holds.sum()))
    if vector:
        apart = np.bitwise_count(rows["signs"] ^ sketches.signs(vector)).sum(axis=1)
        near = np.cos(np.pi * apart / 384) * (rows["encoder"] == vector[0])
        scores += 5 * near * (near > (0.4 if bearing else 0.2))
    if since:
        scores *= rows["minute"] >= sketches.minute(since)
    return [int(rows["id"][at]) for at in np.argsort(-scores) if scores[at] > 0]
