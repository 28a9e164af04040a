"""What ties a profile to a Hermes home on Teddy's side: its feed and its channel."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from teddy.contracts.channels import HermesChannel
from teddy.contracts.hermes import Feed
from teddy.contracts.profile import ProfileSettings
from teddy.conversations import feeds as stored_feeds
from teddy.errors import NotFound
from teddy.operations import feeds, profiles
from teddy.profiles import profiles as stored_profiles
from teddy.runtime import Runtime
from teddy_cli.connect.change import Change
from teddy_cli.connect.homes import Home


@dataclass(frozen=True)
class Link:
    """A profile as it stands before any change."""

    runtime: Runtime
    profile: str
    exists: bool
    settings: ProfileSettings
    feed: Feed | None
    others_follow: bool
    """Whether another profile follows a Hermes home too."""

    @classmethod
    def of(cls, runtime: Runtime, name: str) -> Self:
        profiles.check_name(name)
        with runtime.db.read() as tx:
            others_follow = bool(stored_feeds.homes(tx).keys() - {name})
            try:
                profile = stored_profiles.get(tx, name)
            except NotFound:
                return cls(runtime, name, False, ProfileSettings(), None, others_follow)
            stored = stored_feeds.get(tx, profile.id)
        feed = stored.feed if stored else None
        return cls(runtime, name, True, profile.settings, feed, others_follow)

    @property
    def channel(self) -> HermesChannel | None:
        channel = self.settings.dreaming.channel
        return channel if isinstance(channel, HermesChannel) else None

    @property
    def has_another_channel(self) -> bool:
        return self.settings.dreaming.channel not in (None, self.channel)

    def is_taken_from(self, home: Home) -> bool:
        """Whether the profile is another home's. One that has moved or gone has no claim."""
        followed = Home(self.feed.home) if self.feed else home
        return followed.path.resolve() != home.path.resolve() and followed.exists

    def making(self, feed: Feed, timezone: str, channel: HermesChannel | None) -> Iterator[Change]:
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
                partial(feeds.follow, self.runtime, self.profile, feed),
            )
        if channel != self.channel:
            yield self._setting(channel)

    def undoing(self) -> Iterator[Change]:
        if self.channel:
            yield self._setting(None)
        if self.feed:
            yield Change(
                f"stop reading {self.feed.home}",
                partial(feeds.unfollow, self.runtime, self.profile),
            )

    def _setting(self, channel: HermesChannel | None) -> Change:
        changes = {"dreaming": {"channel": channel and channel.model_dump(mode="json")}}
        most = self.settings.dreaming.daily_limit
        return Change(
            f"let Dreaming write to {' or '.join(channel.chats)}, at most {most} a day"
            if channel
            else "stop Dreaming from writing through Hermes",
            partial(profiles.put, self.runtime, self.profile, changes),
        )
