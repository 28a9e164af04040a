"""A launchd agent that keeps `teddy up` running on macOS, from each login on."""

import os
import plistlib
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

from teddy.agents.changes import Change, replace, text_of
from teddy.errors import TeddyError
from teddy.settings import PREFIX, Settings

LABEL = "local.teddy"
LOGS = "teddy.log in Teddy's home"


def is_possible() -> bool:
    return sys.platform == "darwin"


def is_installed(settings: Settings) -> bool:
    return f"<string>{escape(str(settings.home))}</string>" in text_of(_file())


def installing(settings: Settings, _: str) -> Iterator[Change]:
    if _file().exists() and not is_installed(settings):
        raise TeddyError(f"{_file()} is your own, or another home's")
    inherited = {name: value for name, value in os.environ.items() if name.startswith(PREFIX)}
    agent = {
        "Label": LABEL,
        "ProgramArguments": [sys.executable, "-P", "-m", "teddy_cli", "up"],
        "EnvironmentVariables": inherited | {"TEDDY_HOME": str(settings.home)},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "StandardErrorPath": str(settings.home / "teddy.log"),
        "Umask": 0o077,
    }
    if (text := plistlib.dumps(agent).decode()) != text_of(_file()):
        yield Change(f"write {_file()}", partial(replace, _file(), text, private=True))


def removing(settings: Settings) -> Iterator[Change]:
    if is_installed(settings):
        yield Change(f"stop and delete {_file()}", _remove)


def is_active() -> bool:
    return _launchctl("print", f"gui/{os.getuid()}/{LABEL}").returncode == 0


def restart() -> None:
    _stop()
    if (done := _launchctl("bootstrap", f"gui/{os.getuid()}", str(_file()))).returncode:
        raise TeddyError(f"`launchctl bootstrap` failed: {done.stderr}")


def outlast_logins() -> str | None:
    return "It starts when you log in."


def _remove() -> None:
    _stop()
    _file().unlink()


def _stop() -> None:
    _launchctl("bootout", f"gui/{os.getuid()}/{LABEL}")


def _file() -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def _launchctl(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["launchctl", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
