"""Connecting and undoing it, from the first question to the last word."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import typer
from pydantic import ValidationError

from teddy.agents.agent import Connectable
from teddy.agents.changes import Change
from teddy.agents.home import Home
from teddy.contracts.channels import AgentChannel
from teddy.contracts.feeds import Feed
from teddy.errors import TeddyError, describe
from teddy.memory.reading import prompt
from teddy.models.encoder_files import locate
from teddy.operations.profiles import source_count
from teddy.runtime import Runtime
from teddy.settings import load_settings
from teddy_cli.connect import endpoint, first_run, notes, questions, voice
from teddy_cli.connect.link import Link
from teddy_cli.connect.questions import Questions
from teddy_cli.output import say
from teddy_cli.service import systemd

_RECENT_DAYS = 30


@dataclass(frozen=True)
class Flags:
    """None, or no chats, where a flag was not given."""

    chats: Sequence[str]
    timezone: str | None
    model_url: str | None
    model: str | None
    days: int | None
    command: Path | None
    service: bool | None
    test: bool | None
    voice: bool | None = None
    notes: bool | None = None


def link_of(runtime: Runtime, agent: Connectable, home: Home, profile: str | None) -> Link:
    """A home belongs to one profile, and a profile has one home of each agent."""
    saved = home.connected_profile()
    earlier = Link.of(runtime, agent, saved) if saved else None
    if earlier is None or earlier.is_taken_from(home):  # A cloned home has its original's plugin.
        return Link.of(runtime, agent, profile or home.name)
    if profile not in (None, earlier.profile):
        raise TeddyError(f"{home.path} is connected to the profile {earlier.profile}; see --undo")
    return earlier


def connect(link: Link, home: Home, flags: Flags, ask: Questions, *, dry_run: bool) -> None:
    runtime, settings, agent = link.runtime, link.runtime.settings, link.agent
    if not home.exists:
        raise TeddyError(
            f"{home.path} is no {agent.title} home; run `{agent.first_command}`, or see --home"
        )
    if link.feed and link.is_taken_from(home):
        raise TeddyError(
            f"the profile {link.profile} is connected to {link.feed.home}; "
            "name another with --profile, or --undo that first"
        )
    say(f"Connecting {agent.title} in {home.path} to the profile {link.profile}.")
    try:
        feed = _feed(link, home, flags, ask)
        channel = _channel(link, feed, flags.command)
    except ValidationError as error:
        raise TeddyError(describe(error.errors())) from None
    timezone = ask.timezone(home, flags.timezone, link.settings.timezone)
    model = ask.model(settings, home, flags.model_url, flags.model)
    to_teddy = [
        *(endpoint.saving(settings, model, agent.name) if model else ()),
        *(
            systemd.installing(settings, f"connect {agent.name}")
            if ask.service(settings, flags.service)
            else ()
        ),
    ]
    to_agent = list(home.installing(runtime, link.profile, feed.chats))
    test = flags.test
    if test is None:
        test = channel not in (None, link.channel) and ask.confirm("Send a test message there?")
    elif test and not (channel or link.has_another_channel):
        raise TeddyError("--test needs a chat that Teddy can write to")

    writer = link.choosing_writer(has_model=bool(model or settings.model_url)) if channel else ()
    starts_writing = bool(model or (settings.model_url and channel != link.channel))
    tone = voice.taking(link, home, ask, flags.voice, offer=bool(channel) and starts_writing)
    known = notes.taking(link, home, ask, flags.notes)
    changes = [*link.making(feed, timezone, channel), *writer, *tone, *known, *to_agent, *to_teddy]
    for caution in home.cautions():
        say(caution)
    _tell(changes, ["send one test message"] if test else [])
    if dry_run:
        return
    had = source_count(runtime, link.profile) if link.exists else 0
    _make(changes, ask)
    if model and model == home.endpoint():
        _recommend_chat_reader(link)
    _try_out(link, had, test=test, settings_changed=bool(to_teddy), agent_changed=bool(to_agent))


def undo(link: Link, home: Home, ask: Questions, *, dry_run: bool) -> None:
    runtime, settings = link.runtime, link.runtime.settings
    if link.feed and link.is_taken_from(home):
        raise TeddyError(f"the profile {link.profile} is connected to {link.feed.home} instead")
    changes = [*link.undoing(), *home.removing(runtime, link.profile)]
    if not link.others_follow:
        changes += [*systemd.removing(settings, "connect"), *endpoint.forgetting(settings)]
    _tell(changes, [])
    if changes and not dry_run:
        _make(changes, ask)
        restart = link.agent.restart_command
        unloading = f" `{restart}` unloads the plugin, which is silent till then."
        say(f"Disconnected.{unloading if restart else ''}")
        say(f"What Teddy has read stays, until `teddy forget --profile {link.profile}`.")


def _feed(link: Link, home: Home, flags: Flags, ask: Questions) -> Feed:
    chats = ask.chats(home, flags.chats, link.feed.chats if link.feed else None)
    if link.feed and flags.days is None:
        return Feed(home=home.path, chats=chats, since=link.feed.since)
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    days = _RECENT_DAYS if flags.days is None else flags.days
    return Feed(home=home.path, chats=chats, since=today - timedelta(days=days))


def _channel(link: Link, feed: Feed, command: Path | None) -> AgentChannel | None:
    agent = link.agent
    if link.has_another_channel:
        say("The profile has a channel of its own, which Dreaming keeps.")
        return None
    if not feed.chats:
        say("With no chat, Teddy never writes first. Connect again once you have one.")
        return None
    program = questions.program(agent.name, command, link.channel.command if link.channel else None)
    channel = agent.channel()(kind=agent.name, home=feed.home, chats=feed.chats, command=program)
    for chat in feed.chats:
        if not channel.reaches(chat):
            say(f"Teddy can read {chat} but not write there: {agent.why_unreachable}.")
    return channel if any(map(channel.reaches, feed.chats)) else None


def _recommend_chat_reader(link: Link) -> None:
    """The agent's own model has seen these conversations anyway."""
    say(
        f"{link.agent.title}'s model sees your conversations already, and would note more than "
        f"the embedded reader does. That takes about {prompt.tokens_for(100, 40_000):,} tokens for "
        "100 old exchanges, and up to 4,000 for each new one. To let it, run "
        f"`teddy profile memory.reader=endpoint --profile {link.profile}`."
    )


def _tell(changes: Sequence[Change], besides: Sequence[str]) -> None:
    say()
    say("Teddy will:" if changes else "There is nothing to change.")
    for description in [*(change.description for change in changes), *besides] if changes else ():
        say(f"  - {description}")


def _make(changes: Sequence[Change], ask: Questions) -> None:
    if changes and not ask.confirm("Go ahead?"):
        say("Nothing was changed.")
        raise typer.Exit(1)
    for change in changes:
        change.make()
    say()


def _try_out(
    link: Link, had: int, *, test: bool, settings_changed: bool, agent_changed: bool
) -> None:
    agent, profile = link.agent, link.profile
    runtime = Runtime.of(settings := load_settings())
    first_run.import_history(runtime, profile, agent.name, had)

    left = []
    by_hand = first_run.is_up(settings) and not (
        systemd.is_installed(settings) and systemd.is_active()
    )
    if by_hand and settings_changed:
        left.append("restart Teddy, so that it takes up the new settings")
    elif systemd.is_installed(settings) and (settings_changed or not first_run.is_up(settings)):
        systemd.restart()
        if not first_run.await_up(settings):
            raise TeddyError("the service did not start; see `journalctl --user -u teddy`")
        left.append("on a server, `loginctl enable-linger` keeps Teddy up after you log out")
    if not (up := first_run.is_up(settings)):
        left.append("run `teddy up`, and leave it running")
    if agent_changed and agent.restart_command:
        left.append(f"run `{agent.restart_command}`, so that {agent.title} loads the plugin")

    try:
        with ExitStack() as stack:
            if not up and not settings.ambient_uses_endpoint:
                locate(settings.encoder_dir, progress=True)
            if not up and (test or first_run.needs_a_scene(runtime, profile)):
                stack.enter_context(first_run.teddy_up(settings))
            first_run.show_scene(runtime, profile)
            if test:
                first_run.send_test(profile)
    finally:  # The changes stand even if the test fails.
        say()
        say("Connected. What is left for you:" if left else "Connected.")
        for step in left:
            say(f"  - {step}")
