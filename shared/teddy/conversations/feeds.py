"""The homes that each profile follows, one of each agent, and how far intake has read them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, delete, select, tuple_, update

from teddy.contracts.feeds import Feed, FeedHealth, Trouble
from teddy.conversations.tables import feeds
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles


@dataclass(frozen=True, slots=True)
class StoredFeed:
    profile_id: int
    agent: str
    feed: Feed
    cursor: str | None


class Followed(NamedTuple):
    profile_id: int
    agent: str
    name: str
    """The profile's."""
    settings: str
    followed_at: datetime

    @property
    def home(self) -> Path:
        return Feed.model_validate_json(self.settings, extra="ignore").home


_FOLLOWED = (
    select(*feeds.c["profile_id", "agent"], profiles.c.name, *feeds.c["settings", "followed_at"])
    .join_from(feeds, profiles)
    .order_by(*feeds.primary_key)
)


def put(tx: Transaction, profile_id: int, agent: str, feed: Feed, now: datetime) -> None:
    """The store is read from its start, where intake knows again what it has taken."""
    row = {
        "profile_id": profile_id,
        "agent": agent,
        "settings": feed.model_dump_json(),
        "followed_at": now,
        "cursor": None,
        "read_at": None,
        "trouble": None,
    }
    tx.upsert_all(feeds, [row])


def remove(tx: Transaction, profile_id: int, agent: str) -> bool:
    return bool(tx.execute(delete(feeds).where(_is(profile_id, agent))).rowcount)


def get(tx: Transaction, profile_id: int, agent: str) -> StoredFeed | None:
    row = tx.execute(select(feeds).where(_is(profile_id, agent))).first()
    return _stored(row) if row else None


def of_profile(tx: Transaction, profile_id: int) -> list[StoredFeed]:
    query = select(feeds).where(feeds.c.profile_id == profile_id).order_by(feeds.c.agent)
    return [_stored(row) for row in tx.execute(query)]


def following(tx: Transaction, after: Followed | None, most: int) -> list[Followed]:
    later = [tuple_(*feeds.primary_key) > (after.profile_id, after.agent)] if after else []
    return [Followed(*row) for row in tx.execute(_FOLLOWED.where(*later).limit(most))]


def never_read(tx: Transaction, most: int) -> list[Followed]:
    untried = _FOLLOWED.where(feeds.c.read_at.is_(None), feeds.c.trouble.is_(None))
    return [Followed(*row) for row in tx.execute(untried.limit(most))]


def advance(
    tx: Transaction, profile_id: int, agent: str, cursor: str, read_at: datetime | None
) -> None:
    """`read_at` is given at the end of the store."""
    ended = {"read_at": read_at} if read_at else {}
    _set(tx, profile_id, agent, cursor=cursor, trouble=None, **ended)


def note_unchanged(tx: Transaction, unchanged: Collection[Followed], now: datetime) -> None:
    """A store that has not changed since it was read to its end is as good as read now."""
    keys = tuple_(*feeds.primary_key).in_([(each.profile_id, each.agent) for each in unchanged])
    read = (feeds.c.read_at < now, feeds.c.trouble.is_(None))
    tx.execute(update(feeds).where(keys, *read).values(read_at=now))


def note_trouble(tx: Transaction, profile_id: int, agent: str, trouble: Trouble) -> None:
    _set(tx, profile_id, agent, trouble=trouble)


def health(
    tx: Transaction, profile_ids: Collection[int] | None, now: datetime
) -> dict[tuple[int, str], FeedHealth]:
    """By profile and agent: of these profiles' feeds, or with no ids of all."""
    chosen = [] if profile_ids is None else [feeds.c.profile_id.in_(profile_ids)]
    return {
        (row.profile_id, row.agent): FeedHealth(
            trouble=row.trouble,
            read_at=row.read_at,
            lag_seconds=max(0, int((now - (row.read_at or row.followed_at)).total_seconds())),
        )
        for row in tx.execute(select(feeds).where(*chosen).order_by(*feeds.primary_key))
    }


def _is(profile_id: int, agent: str) -> ColumnElement[bool]:
    return (feeds.c.profile_id == profile_id) & (feeds.c.agent == agent)


def _set(tx: Transaction, profile_id: int, agent: str, **values: object) -> None:
    tx.execute(update(feeds).where(_is(profile_id, agent)).values(values))


def _stored(row: Row[*tuple[Any, ...]]) -> StoredFeed:
    return StoredFeed(
        row.profile_id,
        row.agent,
        Feed.model_validate_json(row.settings, extra="ignore"),
        row.cursor,
    )
