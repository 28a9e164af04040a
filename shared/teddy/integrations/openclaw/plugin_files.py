"""Putting the plugin into OpenClaw and taking it out, by OpenClaw's own commands."""

import json
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from teddy.agents.changes import Change, replace, text_of
from teddy.agents.store import StoreUnavailable
from teddy.errors import TeddyError
from teddy.integrations.openclaw import state
from teddy.integrations.openclaw.config import Config
from teddy.integrations.openclaw.layout import Layout
from teddy.integrations.plugin_token import REACH, PluginToken
from teddy.runtime import Runtime

_SOURCE = Path(__file__).with_name("plugin")
_PERMITTED = {"enabled": True, "hooks": {"allowConversationAccess": True}}
_PATIENCE_SECONDS = 600


def connection(layout: Layout) -> dict[str, Any]:
    """Empty if there is none."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(layout.connection.read_bytes()))
    return {}


def installing(
    runtime: Runtime, profile: str, layout: Layout, chats: Sequence[str], given: Path | None
) -> Iterator[Change]:
    saved = connection(layout)
    command = _program(given, saved)
    token = PluginToken.of(runtime, profile, saved.get("token", ""))
    wanted = {
        "address": runtime.settings.address,
        "profile": profile,
        "token": token.secret,
        "chats": _places(layout, chats),
        "command": str(command),
    }
    if not token.is_current or saved != wanted:
        yield Change(
            f"save a token for {REACH} in {layout.connection}",
            partial(_save, layout, wanted, token),
        )
    if any(text_of(layout.plugin / each.name) != text_of(each) for each in _SOURCE.iterdir()):
        yield Change(
            f"have OpenClaw install the plugin in {layout.plugin}; it then rewrites "
            f"{layout.config} without its comments",
            partial(_install, layout, command),
        )
    entry = partial(Config(layout).get, "plugins", "entries", "teddy")
    if not (entry("enabled") and entry("hooks", "allowConversationAccess")):
        permitting = ["config", "set", "plugins.entries.teddy", json.dumps(_PERMITTED)]
        yield Change(
            "turn the plugin on, and let it see each turn's message",
            partial(_run, layout, command, *permitting),
        )


def removing(
    runtime: Runtime, profile: str, layout: Layout, given: Path | None
) -> Iterator[Change]:
    if not (saved := connection(layout)):
        return
    if layout.plugin.exists() and [*layout.connection.parent.glob("*.json")] == [layout.connection]:
        uninstalling = ["plugins", "uninstall", "teddy", "--force"]
        yield Change(
            "have OpenClaw uninstall the plugin",
            partial(_run, layout, _program(given, saved), *uninstalling),
        )
    token = PluginToken.of(runtime, profile, saved.get("token", ""))
    yield Change(
        f"revoke the plugin's token, and delete {layout.connection}",
        partial(_unsave, layout, token),
    )


def _places(layout: Layout, chats: Sequence[str]) -> dict[str, list[str]]:
    """Each chat with the ids by which its platform may name it, as opposed to a group."""
    places = {chat: {chat.partition(":")[2]} for chat in chats}
    with suppress(StoreUnavailable), state.opened(layout.store) as store:
        for each in store.conversations().values():
            places.get(each.chat, set()).update(filter(None, [each.target, each.native_id]))
    return {chat: sorted(ids) for chat, ids in places.items()}


def _program(given: Path | None, saved: dict[str, Any]) -> Path:
    for candidate in [given.expanduser()] if given else [saved.get("command"), "openclaw"]:
        if candidate and (found := shutil.which(candidate)):
            return Path(found).absolute()
    raise TeddyError(f"cannot find the program {given or 'openclaw'}; give its path with --command")


def _save(layout: Layout, wanted: dict[str, Any], token: PluginToken) -> None:
    saved = wanted | {"token": token.renewed("OpenClaw plugin")}
    replace(layout.connection, json.dumps(saved, indent=2) + "\n", private=True)


def _unsave(layout: Layout, token: PluginToken) -> None:
    token.revoke()
    layout.connection.unlink()
    with suppress(OSError):  # Another agent is still connected.
        layout.connection.parent.rmdir()


def _install(layout: Layout, command: Path) -> None:
    """From a copy, as OpenClaw refuses files that a package manager has hard-linked."""
    with TemporaryDirectory() as folder:
        copy = str(shutil.copytree(_SOURCE, Path(folder, "teddy")))
        _run(layout, command, "plugins", "install", copy, "--force", "--accept-capabilities")


def _run(layout: Layout, command: Path, *arguments: str) -> None:
    shown = f"`openclaw {' '.join(arguments[:2])}`"
    try:
        done = subprocess.run(
            [command, *arguments],
            env=layout.environment(command),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        raise TeddyError(f"{shown} could not be run to its end") from None
    if done.returncode:
        raise TeddyError(f"{shown} failed: {' '.join((done.stderr or done.stdout).split())[-400:]}")
