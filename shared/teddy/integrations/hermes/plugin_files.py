"""Putting the plugin into a Hermes home, and taking it out."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from teddy.agents.changes import Change, replace, text_of
from teddy.errors import TeddyError
from teddy.integrations.hermes import plugin, plugin_list
from teddy.integrations.hermes.homes import Home
from teddy.integrations.hermes.plugin.client import CONNECTION, Teddy, Unavailable
from teddy.integrations.plugin_token import REACH, PluginToken
from teddy.runtime import Runtime

_SOURCE = Path(plugin.__file__).parent


def connection(home: Home) -> Teddy | None:
    with suppress(Unavailable):
        return Teddy.saved_in(_folder(home))
    return None


def installing(
    runtime: Runtime, profile: str, home: Home, chats: Sequence[str]
) -> Iterator[Change]:
    folder = _folder(home)
    if not _is_teddys(folder) and any(folder.glob("*")):
        raise TeddyError(f"{folder} holds another plugin; move it away first")
    saved = connection(home)
    token = _token(runtime, profile, home)
    wanted = Teddy(runtime.settings.address, profile, token.secret, list(chats))
    if not token.is_current or saved != wanted or _files(folder) != _files(_SOURCE):
        yield Change(
            f"{'update' if saved else 'install'} the plugin in {folder}, with a token for {REACH}",
            partial(_install, folder, wanted, token),
        )
    if plugin_list.enabled(text := home.config_text()) != text:
        yield Change(
            f"add teddy to plugins.enabled in {home.config_file}, and leave the rest as it is",
            partial(_edit, home, plugin_list.enabled),
        )


def removing(runtime: Runtime, profile: str, home: Home) -> Iterator[Change]:
    folder = _folder(home)
    if not _is_teddys(folder):
        return
    if plugin_list.forgotten(text := home.config_text()) != text:
        yield Change(
            f"take teddy out of the plugins in {home.config_file}",
            partial(_edit, home, plugin_list.forgotten),
        )
    yield Change(
        f"revoke the plugin's token, and delete {folder}", partial(_remove, runtime, profile, home)
    )


def _install(folder: Path, teddy: Teddy, token: PluginToken) -> None:
    # This comes first, as it marks the folder as Teddy's even if the rest is interrupted.
    saved = json.dumps(asdict(teddy) | {"token": token.renewed("Hermes plugin")}, indent=2)
    replace(folder / CONNECTION, f"{saved}\n", private=True)
    files = _files(_SOURCE)
    for name in _files(folder).keys() - files.keys():
        (folder / name).unlink()
    for name, text in files.items():
        replace(folder / name, text)


def _remove(runtime: Runtime, profile: str, home: Home) -> None:
    _token(runtime, profile, home).revoke()
    shutil.rmtree(_folder(home))


def _token(runtime: Runtime, profile: str, home: Home) -> PluginToken:
    saved = connection(home)
    return PluginToken.of(runtime, profile, saved.token if saved else "")


def _edit(home: Home, edit: Callable[[str], str]) -> None:
    """Reads it anew, since Hermes may have written to it while the question stood."""
    replace(home.config_file, edit(home.config_text()))


def _files(folder: Path) -> dict[Path, str]:
    return {
        file.relative_to(folder): text_of(file)
        for file in folder.rglob("*")
        if file.suffix in (".py", ".yaml", ".json", ".js", ".css") and file.name != CONNECTION
    }


def _folder(home: Home) -> Path:
    return home.path / "plugins" / plugin_list.NAME


def _is_teddys(folder: Path) -> bool:
    return (folder / CONNECTION).exists()
