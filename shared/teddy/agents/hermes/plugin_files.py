"""Putting the plugin into a Hermes home, and taking it out."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from teddy.agents.changes import Change, replace, text_of
from teddy.agents.hermes import plugin, plugin_list
from teddy.agents.hermes.homes import Home
from teddy.agents.hermes.plugin.client import CONNECTION, Teddy, Unavailable
from teddy.contracts.access import Scope, TokenRequest
from teddy.errors import TeddyError
from teddy.operations import access
from teddy.runtime import Runtime

_SOURCE = Path(plugin.__file__).parent
_TOKEN = TokenRequest(scopes=[Scope.SCENE, Scope.STATUS, Scope.CONTROL], label="Hermes plugin")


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
    token = saved.token if saved and _token_id(runtime, profile, saved) else ""
    wanted = Teddy(runtime.settings.address, profile, token, list(chats))
    if not token or saved != wanted or _files(folder) != _files(_SOURCE):
        yield Change(
            f"{'update' if saved else 'install'} the plugin in {folder}, with a token for "
            "the scene, status and control of that profile",
            partial(_install, runtime, folder, wanted),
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


def _install(runtime: Runtime, folder: Path, teddy: Teddy) -> None:
    token = teddy.token or access.create_token(runtime, teddy.profile, _TOKEN).token
    # This comes first, as it marks the folder as Teddy's even if the rest is interrupted.
    saved = json.dumps(asdict(teddy) | {"token": token}, indent=2)
    replace(folder / CONNECTION, f"{saved}\n", private=True)
    files = _files(_SOURCE)
    for name in _files(folder).keys() - files.keys():
        (folder / name).unlink()
    for name, text in files.items():
        replace(folder / name, text)


def _remove(runtime: Runtime, profile: str, home: Home) -> None:
    if (saved := connection(home)) and (token_id := _token_id(runtime, profile, saved)):
        access.revoke_token(runtime, profile, token_id)
    shutil.rmtree(_folder(home))


def _token_id(runtime: Runtime, profile: str, saved: Teddy) -> str | None:
    """None unless the saved token still works, and is this profile's."""
    grant = access.grant_of_token(runtime, saved.token)
    return grant.token_id if grant and grant.profile == profile else None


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
