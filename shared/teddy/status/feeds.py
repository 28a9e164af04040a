"""Whether intake keeps up with each agent's store."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from teddy.agents import registry, troubles
from teddy.contracts.feeds import FeedHealth
from teddy.contracts.status import IntakeStatus, Wait
from teddy.conversations import feeds
from teddy.db.database import Transaction


def of_profile(
    tx: Transaction, profile_id: int, patience: timedelta, now: datetime
) -> dict[str, IntakeStatus]:
    """By agent."""
    return {
        agent: IntakeStatus(
            waiting=_wait(agent, feed, patience), read_at=feed.read_at, lag_seconds=feed.lag_seconds
        )
        for (_, agent), feed in feeds.health(tx, [profile_id], now).items()
    }


def worst(statuses: Iterable[IntakeStatus]) -> IntakeStatus | None:
    return max(statuses, key=lambda each: (bool(each.waiting), each.lag_seconds), default=None)


def waiting(tx: Transaction, patience: timedelta, now: datetime) -> Iterator[tuple[int, Wait]]:
    """Of all profiles, each with the profile's id."""
    for (profile_id, agent), feed in feeds.health(tx, None, now).items():
        if wait := _wait(agent, feed, patience):
            yield profile_id, wait


def _wait(name: str, feed: FeedHealth, patience: timedelta) -> Wait | None:
    if not feed.trouble and feed.lag_seconds <= patience.total_seconds():
        return None
    if (agent := registry.known().get(name)) is None:
        return troubles.unknown(name)
    return agent.explain(feed.trouble) if feed.trouble else troubles.behind(agent)
