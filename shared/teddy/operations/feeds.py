"""Following an agent's home. A feed names a path on the server, so all this is the admin's."""

from pathlib import Path

from teddy.agents import registry
from teddy.contracts.feeds import DirectChat, Feed, FeedHealth
from teddy.contracts.values import Contract
from teddy.conversations import feeds
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runtime import Runtime


class FeedView(Contract):
    feed: Feed
    health: FeedHealth


def follow(runtime: Runtime, name: str, feed: Feed, agent: str) -> bool:
    """Says whether that changed anything. The store need not exist yet."""
    registry.get(agent)
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        present = feeds.get(tx, profile.id, agent)
        if present and present.feed == feed:
            return False
        feeds.put(tx, profile.id, agent, feed, tx.now())
    runtime.nudge(Service.INTAKE)
    return True


def unfollow(runtime: Runtime, name: str, agent: str) -> bool:
    """Says whether the profile followed a home of that agent. What was taken in stays."""
    with runtime.db.write() as tx:
        return feeds.remove(tx, profiles.get(tx, name, lock=True).id, agent)


def followed(runtime: Runtime, name: str) -> dict[str, FeedView]:
    """By agent."""
    with runtime.db.read() as tx:
        id = profiles.get(tx, name).id
        health = feeds.health(tx, [id], tx.now())
        return {
            each.agent: FeedView(feed=each.feed, health=health[id, each.agent])
            for each in feeds.of_profile(tx, id)
        }


def show(runtime: Runtime, name: str, agent: str) -> FeedView | None:
    return followed(runtime, name).get(agent)


def direct_chats(home: Path, agent: str) -> list[DirectChat]:
    """The latest first. Raises `StoreUnavailable` if the store cannot be read."""
    reader = registry.get(agent)
    with reader.open(reader.store_in(home)) as store:
        return store.direct_chats()
