"""The Hermes home that each profile follows, and how far intake has read it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, delete, select, update

from teddy.contracts.hermes import Feed, FeedHealth, Trouble
from teddy.hermes.state import Cursor
from teddy.store.database import Transaction
from teddy.store.tables.intake import feeds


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


def homes(tx: Transaction) -> dict[int, Feed]:
    """Every feed, by profile."""
    return {row.profile_id: _stored(row).feed for row in tx.execute(select(feeds))}


def advance(tx: Transaction, profile_id: int, cursor: Cursor) -> None:
    _set(tx, profile_id, cursor_row=cursor.row, cursor_stamp=cursor.stamp)


def note_read(tx: Transaction, profile_id: int, now: datetime) -> None:
    _set(tx, profile_id, read_at=now, trouble=None)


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
