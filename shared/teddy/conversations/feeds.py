"""The Hermes home that each profile follows, and how far intake has read it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Row, delete, select, update

from teddy.contracts.hermes import Feed, FeedHealth, Trouble
from teddy.conversations.tables import feeds
from teddy.db.database import Transaction
from teddy.hermes.state import Cursor
from teddy.profiles.tables import profiles


@dataclass(frozen=True, slots=True)
class StoredFeed:
    profile_id: int
    feed: Feed
    cursor: Cursor


def put(tx: Transaction, profile_id: int, feed: Feed, now: datetime) -> None:
    """The store is read from its start, where intake knows again what it has taken."""
    start = Cursor()
    row = {
        "profile_id": profile_id,
        "settings": feed.model_dump_json(),
        "followed_at": now,
        "cursor_row": start.row,
        "cursor_stamp": start.stamp,
        "read_at": None,
        "trouble": None,
    }
    tx.upsert_all(feeds, [row])


def remove(tx: Transaction, profile_id: int) -> bool:
    return bool(tx.execute(delete(feeds).where(feeds.c.profile_id == profile_id)).rowcount)


def get(tx: Transaction, profile_id: int) -> StoredFeed | None:
    row = tx.execute(select(feeds).where(feeds.c.profile_id == profile_id)).first()
    return _stored(row) if row else None


def homes(tx: Transaction) -> dict[str, Path]:
    """By the name of the profile that follows it."""
    query = select(feeds, profiles.c.name).join_from(feeds, profiles)
    return {row.name: _stored(row).feed.home for row in tx.execute(query)}


def advance(tx: Transaction, profile_id: int, cursor: Cursor, read_at: datetime | None) -> None:
    """`read_at` is given at the end of the store."""
    ended = {"read_at": read_at} if read_at else {}
    _set(tx, profile_id, cursor_row=cursor.row, cursor_stamp=cursor.stamp, trouble=None, **ended)


def note_trouble(tx: Transaction, profile_id: int, trouble: Trouble) -> None:
    _set(tx, profile_id, trouble=trouble)


def health(
    tx: Transaction, profile_ids: Collection[int] | None, now: datetime
) -> dict[int, FeedHealth]:
    """Of those of these profiles that follow a home, or with no ids of all that do."""
    chosen = [] if profile_ids is None else [feeds.c.profile_id.in_(profile_ids)]
    return {
        row.profile_id: FeedHealth(
            trouble=row.trouble,
            read_at=row.read_at,
            lag_seconds=max(0, int((now - (row.read_at or row.followed_at)).total_seconds())),
        )
        for row in tx.execute(select(feeds).where(*chosen))
    }


def _set(tx: Transaction, profile_id: int, **values: object) -> None:
    tx.execute(update(feeds).where(feeds.c.profile_id == profile_id).values(values))


def _stored(row: Row[*tuple[Any, ...]]) -> StoredFeed:
    cursor = Cursor(row.cursor_row, row.cursor_stamp)
    return StoredFeed(row.profile_id, Feed.model_validate_json(row.settings), cursor)
