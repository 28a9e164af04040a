"""Finding Hermes's homes, and reading their settings."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import Any

import yaml
from dotenv import dotenv_values

from teddy.agents.changes import text_of
from teddy.errors import TeddyError


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def name(self) -> str:
        """Hermes's name for this profile of its own."""
        return self.path.name if self.path.parent.name == "profiles" else "default"

    @property
    def exists(self) -> bool:
        return self.config_file.is_file() or (self.path / "state.db").is_file()

    @property
    def config_file(self) -> Path:
        return self.path / "config.yaml"

    @cached_property
    def config(self) -> dict[str, Any]:
        return yaml.safe_load(self.config_text()) or {}

    def config_text(self) -> str:
        """Once it is known to hold settings."""
        try:
            config = yaml.safe_load(text := text_of(self.config_file)) or {}
        except yaml.MarkedYAMLError as error:  # Its own text would quote a line, maybe with a key.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise TeddyError(f"{self.config_file} is not valid YAML near line {line}") from None
        except yaml.YAMLError:
            raise TeddyError(f"{self.config_file} is not UTF-8 text; save it as UTF-8") from None
        except (ValueError, RecursionError):
            raise TeddyError(f"{self.config_file} holds a value that cannot be read") from None
        if not isinstance(config, dict):
            raise TeddyError(f"{self.config_file} holds no settings")
        return text

    def variable(self, name: str) -> str:
        """As Hermes sees it: its `.env` comes first."""
        return (self._dotenv.get(name) or os.environ.get(name, "")).strip()

    def expanded(self, value: object) -> str:
        """A setting as text, with each `${VARIABLE}` filled in."""
        return re.sub(
            r"\$\{(\w+)\}", lambda found: self.variable(found[1]), str(value or "")
        ).strip()

    @cached_property
    def _dotenv(self) -> dict[str, str | None]:
        return dotenv_values(stream=StringIO(text_of(self.path / ".env").removeprefix("\ufeff")))


def find(given: Path | None) -> dict[str, Home]:
    """A home and its named profiles, by name. The one that `hermes` would use comes first."""
    path = given or Path(os.environ.get("HERMES_HOME") or "~/.hermes")
    root = Home(Path(os.path.normpath(path.expanduser().absolute())))
    named = map(Home, sorted(root.path.glob("profiles/*")))
    active = text_of(root.path / "active_profile").strip()
    homes = sorted((root, *named), key=lambda home: home.name != active)
    return {home.name: home for home in homes if home.exists} or {root.name: root}
