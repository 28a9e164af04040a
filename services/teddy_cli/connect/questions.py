"""What connecting needs to know: from a flag, from an earlier connection, or by asking."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import typer
from pydantic import ValidationError
from tzlocal import get_localzone_name

from teddy.agents.agent import Connectable
from teddy.agents.home import Endpoint, Home
from teddy.agents.store import StoreUnavailable
from teddy.contracts.feeds import DirectChat, Trouble
from teddy.contracts.profile import ProfileSettings
from teddy.errors import TeddyError, describe
from teddy.operations import feeds
from teddy.settings import Settings
from teddy_cli.connect import endpoint
from teddy_cli.output import counted, say, when
from teddy_cli.service import systemd

_NONE = "none"
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


@dataclass(frozen=True)
class Questions:
    """With `yes`, each proposal is taken unasked."""

    agent: Connectable
    yes: bool

    def confirm(self, question: str) -> bool:
        while (answer := self._ask(f"{question} (y/n)", "y").lower()) not in _ANSWERS:
            say("Please answer y or n.")
        return _ANSWERS[answer]

    def home(self, path: Path | None, name: str | None) -> Home:
        found = self.agent.homes(path)
        names = ", ".join(found)
        if name is None and len(found) > 1:
            question = f"Which of {self.agent.title}'s profiles ({names})?"
            name = self._ask(question, next(iter(found)))
        if name is not None and name not in found:
            raise TeddyError(f"{self.agent.title} has no profile {name!r}; it has {names}")
        return found[name or next(iter(found))]

    def chats(
        self, home: Home, given: Sequence[str], present: Sequence[str] | None
    ) -> tuple[str, ...]:
        """Never guessed: even the only chat may be somebody else's."""
        if not given and (present or (present is not None and self.yes)):
            return tuple(present)
        direct = _direct_chats(self.agent.name, home)
        known = [each.chat for each in direct]
        if not given and direct:
            if self.yes:
                raise TeddyError(f"say which chat is yours with --chat: {_or_none(known)}")
            given = self._pick(direct)
        chosen = [chat for chat in given if chat.lower() != _NONE]
        if unknown := [chat for chat in chosen if chat not in known]:
            raise TeddyError(
                f"{unknown[0]!r} is no direct chat that {self.agent.title} has been written to in; "
                f"--chat takes {_or_none(known)}"
            )
        return tuple(sorted(set(chosen)))

    def timezone(self, home: Home, given: str | None, present: str | None) -> str:
        if given or present:
            return _zone(given or present)
        proposal = home.timezone() or _local_zone()
        while True:
            try:
                return _zone(self._ask("Your time zone?", proposal))
            except TeddyError as error:
                if self.yes:
                    raise TeddyError(f"{error}; name yours with --timezone") from None
                say(str(error))

    def model(
        self, settings: Settings, home: Home, url: str | None, name: str | None
    ) -> Endpoint | None:
        """None leaves Teddy's model as it is, set or not."""
        if url and url.lower() == _NONE:
            return None
        if endpoint.is_the_owners(settings):
            if url or name:
                raise TeddyError("you have set TEDDY_MODEL_URL yourself; change the model there")
            return None
        if settings.model_url and not (url or name):
            return None
        used = home.endpoint()
        if url and (used is None or used.url.rstrip("/") != url.rstrip("/")):
            key = os.environ.get("TEDDY_MODEL_API_KEY", "")
            return _checked(Endpoint(url, name or settings.model, key))
        if used is None:
            if name:
                raise TeddyError(
                    f"Teddy cannot use {self.agent.title}'s provider, so --model needs --model-url"
                )
            return None
        proposal = _checked(Endpoint(used.url, name or used.model, used.key))
        question = f"Let Dreaming write with {self.agent.title}'s model, {proposal}?"
        return proposal if url or name or self.confirm(question) else None

    def service(self, settings: Settings, given: bool | None) -> bool:
        if given and not systemd.is_possible():
            raise TeddyError("--service needs systemd, with a session for this user")
        if given is not None:
            return given
        if self.yes or systemd.is_installed(settings) or systemd.is_taken(settings):
            return False
        return systemd.is_possible() and self.confirm(
            "Keep Teddy running as a systemd user service?"
        )

    def _pick(self, direct: Sequence[DirectChat]) -> list[str]:
        say(f"{self.agent.title}'s direct chats:")
        options = {str(number): each.chat for number, each in enumerate(direct, 1)}
        for number, each in zip(options, direct, strict=True):
            used = f"{counted(each.sessions, 'session')}, last {when(each.last_active_at)}"
            say(f"  {number}  {each.chat}  {each.name or ''}  ({used})")
        options |= {name: name for name in (*options.values(), _NONE)}
        while True:
            typed = self._ask("Which is yours? (a number, several, or none)")
            picked = typed.replace(",", " ").split()
            if picked and set(picked) <= options.keys():
                return [options[each] for each in picked]
            say(f"Please answer with numbers from 1 to {len(direct)}, or none.")

    def _ask(self, question: str, proposal: str | None = None) -> str:
        if self.yes and proposal:
            return proposal
        try:
            return str(typer.prompt(question, proposal, prompt_suffix=" ")).strip()
        except typer.Abort:
            if sys.stdin.isatty():
                raise
            say()
            raise TeddyError("nobody answers; --yes takes every proposal") from None


def program(name: str, given: Path | None, present: Path | None) -> Path:
    """The services may have another PATH, so they get the whole path."""
    for candidate in [given.expanduser().absolute()] if given else [present, name]:
        if candidate and (found := shutil.which(candidate)):
            return Path(found).absolute()
    raise TeddyError(f"cannot find the program {given or name}; give its path with --command")


def _direct_chats(agent: str, home: Home) -> list[DirectChat]:
    try:
        return feeds.direct_chats(home.path, agent)
    except StoreUnavailable as error:
        if error.trouble is not Trouble.ABSENT:
            raise
        return []


def _or_none(chats: Sequence[str]) -> str:
    return f"{', '.join(chats)} or {_NONE}" if chats else f"only {_NONE}"


def _zone(name: str | None) -> str:
    try:
        return ProfileSettings(timezone=name).zone.key
    except ValidationError:
        raise TeddyError(f"{name!r} is no IANA time zone, such as Europe/Berlin") from None


def _local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"


def _checked(chosen: Endpoint) -> Endpoint:
    """Teddy could not start with a setting that it refuses."""
    try:
        Settings.model_validate({"model_url": chosen.url, "model_api_key": chosen.key})
    except ValidationError as error:
        raise TeddyError(f"{describe(error.errors())}; see --model-url") from None
    return chosen
