"""Following a Hermes home. A feed names a path on the server, so all this is the admin's."""

from pathlib import Path

from teddy.contracts.hermes import DirectChat, Feed, FeedHealth
from teddy.contracts.values import Contract
from teddy.conversations import feeds
from teddy.db.database import Transaction
from teddy.hermes import state
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runtime import Runtime


class FeedView(Contract):
    feed: Feed
    health: FeedHealth


def follow(runtime: Runtime, name: str, feed: Feed) -> bool:
    """Says whether that changed anything. The store need not exist yet."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        present = feeds.get(tx, profile.id)
        if present and present.feed == feed:
            return False
        feeds.put(tx, profile.id, feed, tx.now())
    runtime.nudge(Service.INTAKE)
    return True


def unfollow(runtime: Runtime, name: str) -> bool:
    """Says whether the profile followed a home. What was taken in stays."""
    with runtime.db.write() as tx:
        return feeds.remove(tx, profiles.get(tx, name, lock=True).id)


def show(runtime: Runtime, name: str) -> FeedView | None:
    with runtime.db.read() as tx:
        return _view(tx, profiles.get(tx, name).id)


def direct_chats(home: Path) -> list[DirectChat]:
    """The latest first. Raises `Unavailable` if the store cannot be read."""
    with state.opened(state.file_of(home)) as store:
        return store.direct_chats()


def _view(tx: Transaction, profile_id: int) -> FeedView | None:
    if (stored := feeds.get(tx, profile_id)) is None:
        return None
    return FeedView(feed=stored.feed, health=feeds.health(tx, [profile_id], tx.now())[profile_id])
