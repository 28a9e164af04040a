"""What ties a profile to an agent's home on Teddy's side: its feed and its channel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from teddy.agents.agent import Connectable
from teddy.agents.changes import Change
from teddy.agents.home import Home
from teddy.contracts.channels import AgentChannel
from teddy.contracts.feeds import Feed
from teddy.contracts.profile import ProfileSettings
from teddy.conversations import feeds as stored_feeds
from teddy.errors import NotFound
from teddy.operations import feeds, profiles
from teddy.profiles import profiles as stored_profiles
from teddy.runtime import Runtime


@dataclass(frozen=True)
class Link:
    """A profile as it stands before any change."""

    runtime: Runtime
    agent: Connectable
    profile: str
    exists: bool
    settings: ProfileSettings
    feed: Feed | None
    others_follow: bool
    """Whether there is another feed, of any profile and agent."""

    @classmethod
    def of(cls, runtime: Runtime, agent: Connectable, name: str) -> Self:
        profiles.check_name(name)
        with runtime.db.read() as tx:
            others_follow = any(
                (each.name, each.agent) != (name, agent.name)
                for each in stored_feeds.following(tx, None, 2)
            )
            try:
                profile = stored_profiles.get(tx, name)
            except NotFound:
                return cls(runtime, agent, name, False, ProfileSettings(), None, others_follow)
            stored = stored_feeds.get(tx, profile.id, agent.name)
        feed = stored.feed if stored else None
        return cls(runtime, agent, name, True, profile.settings, feed, others_follow)

    @property
    def channel(self) -> AgentChannel | None:
        channel = self.settings.dreaming.channel
        return channel if isinstance(channel, self.agent.channel()) else None

    @property
    def has_another_channel(self) -> bool:
        return self.settings.dreaming.channel not in (None, self.channel)

    def is_taken_from(self, home: Home) -> bool:
        """Whether the profile is another home's. One that has moved or gone has no claim."""
        followed = replace(home, path=self.feed.home) if self.feed else home
        return followed.path.resolve() != home.path.resolve() and followed.exists

    def making(self, feed: Feed, timezone: str, channel: AgentChannel | None) -> Iterator[Change]:
        if timezone != self.settings.timezone:
            verb = "give the profile {}" if self.exists else "create the profile {}, with"
            yield Change(
                f"{verb.format(self.profile)} the time zone {timezone}",
                partial(profiles.put, self.runtime, self.profile, {"timezone": timezone}),
            )
        if feed != self.feed:
            places = " and ".join(["the terminal", *feed.chats])
            yield Change(
                f"read your conversations in {places} from {feed.since:%d %b %Y} on",
                partial(feeds.follow, self.runtime, self.profile, feed, self.agent.name),
            )
        if channel != self.channel:
            yield self._setting(channel)

    def choosing_writer(self, *, has_model: bool) -> Iterator[Change]:
        """Only if the owner has not chosen one."""
        if not has_model and "writer" not in self.settings.dreaming.model_fields_set:
            changes = {"dreaming": {"writer": "embedded"}}
            yield Change(
                "let Teddy write without a chat model: a few plain words around your own events",
                partial(profiles.put, self.runtime, self.profile, changes),
            )

    def undoing(self) -> Iterator[Change]:
        if self.channel:
            yield self._setting(None)
        if self.feed:
            yield Change(
                f"stop reading {self.feed.home}",
                partial(feeds.unfollow, self.runtime, self.profile, self.agent.name),
            )

    def _setting(self, channel: AgentChannel | None) -> Change:
        changes = {"dreaming": {"channel": channel and channel.model_dump(mode="json")}}
        most = self.settings.dreaming.daily_limit
        return Change(
            f"let Dreaming write to {' or '.join(channel.chats)}, at most {most} a day"
            if channel
            else f"stop Dreaming from writing through {self.agent.title}",
            partial(profiles.put, self.runtime, self.profile, changes),
        )
