"""Reading `openclaw.json`. Only OpenClaw writes it."""

import os
import re
from functools import cached_property
from typing import Any

import json5
from dotenv import dotenv_values

from teddy.errors import TeddyError
from teddy.integrations.openclaw.layout import Layout


class Config:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def get(self, *keys: str) -> Any:
        found = self._whole
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def of_agent(self, key: str) -> Any:
        own = self.get("agents", "entries", self._layout.agent, key)
        return own or self.get("agents", "defaults", key)

    def text(self, value: object) -> str:
        """With each `${VARIABLE}` filled in. A reference to a secret store gives nothing."""
        variables = dotenv_values(self._layout.state / ".env") | os.environ
        written = value if isinstance(value, str) else ""
        return re.sub(r"\$\{(\w+)\}", lambda name: variables.get(name[1]) or "", written)

    @cached_property
    def _whole(self) -> Any:
        file = self._layout.config
        try:
            return json5.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {}
        except UnicodeDecodeError:
            raise TeddyError(f"{file} is not UTF-8 text; save it as UTF-8") from None
        except (ValueError, RecursionError):  # Its own text may quote a key.
            raise TeddyError(f"{file} is not valid JSON5; see `openclaw doctor`") from None
