"""How to put a request so that this server takes it, learned from its refusals."""

import re
import time
from enum import Enum
from typing import Any

from teddy.models.chat import Chat

_BEYOND_THE_BASICS = {"const", "minItems", "maxItems", "minLength", "maxLength"}
_OF_THE_FORMAT = re.compile(
    r"response[_ ]?format|schema|structured output|json_object", re.IGNORECASE
)
_REMEMBERED_SECONDS = 3_600
"""One odd request may cause a refusal, and must not cost every later one its schema."""


class Format(Enum):
    """The strictest first."""

    SCHEMA = "a JSON schema"
    BASIC_SCHEMA = "a JSON schema without lengths"
    JSON = "JSON of any shape"
    NONE = "no format, only the instructions"


class Dialect:
    """It outlives any one connection."""

    def __init__(self) -> None:
        self.limit_parameter = "max_tokens"
        self.cuts_prompts_to: int | None = None
        self._format, self._since = Format.SCHEMA, 0.0

    @property
    def format(self) -> Format:
        is_recent = time.monotonic() - self._since < _REMEMBERED_SECONDS
        return self._format if is_recent else Format.SCHEMA

    def adapt(self, limit_parameter: str, asked_for: Format, refusal: str) -> bool:
        """Says whether the request was refused for a parameter that can be put another way."""
        if limit_parameter == "max_tokens" and re.search(
            r"use .?max_completion_tokens", refusal, re.IGNORECASE
        ):
            self.limit_parameter = "max_completion_tokens"
            return True
        if asked_for is not Format.NONE and _OF_THE_FORMAT.search(refusal):
            formats = list(Format)
            self._format, self._since = formats[formats.index(asked_for) + 1], time.monotonic()
            return True
        return False


def response_format(chat: Chat, format: Format) -> dict[str, Any]:
    """As the keys of a request."""
    if format is Format.NONE:
        return {}
    if format is Format.JSON:
        return {"response_format": {"type": "json_object"}}
    schema = chat.schema if format is Format.SCHEMA else _basic(chat.schema)
    named = {"name": chat.name, "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _basic(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {
            key: _basic(value) for key, value in schema.items() if key not in _BEYOND_THE_BASICS
        }
    return [_basic(each) for each in schema] if isinstance(schema, list) else schema
