"""A systemd user unit that keeps `teddy up` running."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from teddy.agents.changes import Change, replace, text_of
from teddy.errors import TeddyError
from teddy.settings import PREFIX, Settings

NAME = "teddy.service"
LOGS = "`journalctl --user -u teddy`"
_UNIT = """\
# Written by `teddy {command}`. Make your own changes with `systemctl --user edit teddy`.
[Unit]
Description=Teddy, a background life for your AI agent

[Service]
{home}
{variables}ExecStart={python} -P -m teddy_cli up
KillMode=mixed
Restart=on-failure
RestartSec=10

[Install]
WantedBy=default.target
"""
_WRITTEN_HERE = re.compile(r"# Written by `teddy \w+ \w+`\. Make your own changes")


def is_possible() -> bool:
    if not shutil.which("systemctl"):
        return False
    return _run("show-environment").returncode == 0


def is_installed(settings: Settings) -> bool:
    """Whether the unit is there, was written here, and serves this home."""
    lines = text_of(_file()).splitlines()
    return any(map(_WRITTEN_HERE.match, lines)) and _variable("TEDDY_HOME", settings.home) in lines


def is_taken(settings: Settings) -> bool:
    return _file().exists() and not is_installed(settings)


def installing(settings: Settings, command: str) -> Iterator[Change]:
    if is_taken(settings):
        raise TeddyError(f"{_file()} is your own, or another home's; Teddy leaves it alone")
    inherited = {name for name in os.environ if name.startswith(PREFIX)} - {"TEDDY_HOME"}
    text = _UNIT.format(
        command=command,
        home=_variable("TEDDY_HOME", settings.home),
        variables="".join(f"{_variable(name, os.environ[name])}\n" for name in sorted(inherited)),
        python=_quoted(sys.executable),
    )
    if text != text_of(_file()):
        yield Change(f"write and enable {_file()}", partial(_install, text))


def removing(settings: Settings, written_by: str = "") -> Iterator[Change]:
    if is_installed(settings) and f"`teddy {written_by}" in text_of(_file()):
        yield Change(f"stop and delete {_file()}", _remove)


def is_active() -> bool:
    return _run("is-active", NAME).returncode == 0


def restart() -> None:
    _systemctl("restart", NAME)


def outlast_logins() -> str | None:
    """Says what is left to do, if anything."""
    command = ["loginctl", "--no-ask-password", "enable-linger"]
    if shutil.which(command[0]) and subprocess.run(command, capture_output=True).returncode == 0:
        return None
    return "To keep it up after you log out, run `sudo loginctl enable-linger $USER`."


def _install(text: str) -> None:
    replace(_file(), text, private=True)
    _systemctl("daemon-reload")
    _systemctl("enable", NAME)


def _remove() -> None:
    _systemctl("disable", "--now", NAME)
    _file().unlink()
    _systemctl("daemon-reload")


def _file() -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return config / "systemd" / "user" / NAME


def _variable(name: str, value: object) -> str:
    return f"Environment={_quoted(f'{name}={value}')}"


def _quoted(word: str) -> str:
    """systemd reads JSON's escapes, and has `%` for its own."""
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")


def _systemctl(*arguments: str) -> None:
    if (done := _run(*arguments)).returncode:
        raise TeddyError(f"`systemctl --user {' '.join(arguments)}` failed: {done.stderr}")


def _run(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["systemctl", "--user", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
