"""Listens to an answer as it passes, for its text, whether it is final, and what it cost."""

import json
import re
from contextlib import suppress
from typing import Any

from teddy.contracts.values import storable
from teddy.models import replies
from teddy.models.chat import Usage

LONGEST = 4 << 20
"""Of one event, or of an answer that is not streamed. A longer one passes unheard."""
_MOST_TEXT = 400_000
_NOT_FINAL = (None, "", "tool_calls", "function_call", "content_filter", "error")
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class Listener:
    def __init__(self, *, streamed: bool) -> None:
        self._streamed, self._waiting = streamed, bytearray()
        self._parts: list[str] = []
        self._length, self._has_ended, self._is_spoiled = 0, False, False
        self.usage: Usage | None = None

    @property
    def text(self) -> str:
        return storable(_THOUGHTS.sub("", "".join(self._parts))).strip()

    @property
    def is_final(self) -> bool:
        """It has ended, and is neither an error nor a call for a tool."""
        return self._has_ended and not self._is_spoiled and bool(self.text)

    def hear(self, chunk: bytes) -> None:
        self._waiting += chunk
        if self._streamed and b"\n" in chunk:
            *lines, self._waiting = self._waiting.split(b"\n")
            for line in (each for each in lines if each.startswith(b"data:")):
                self._read(line.removeprefix(b"data:"))
        if len(self._waiting) > LONGEST:
            self._waiting.clear()

    def end(self) -> None:
        self._read(self._waiting.removeprefix(b"data:"))

    def _read(self, event: bytearray) -> None:
        """What has another shape than OpenAI's says nothing."""
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            whole = json.loads(event)
            self.usage = replies.usage_in(whole) or self.usage
            self._is_spoiled |= bool(whole.get("error"))
            for choice in (each for each in whole["choices"] if not each.get("index")):
                self._take(choice.get("delta") or choice.get("message") or {})
                self._has_ended |= choice.get("finish_reason") not in _NOT_FINAL

    def _take(self, part: dict[str, Any]) -> None:
        self._is_spoiled |= bool(part.get("tool_calls") or part.get("function_call"))
        if self._length < _MOST_TEXT and (text := replies.text_of(part.get("content"))):
            self._parts.append(text)
            self._length += len(text)
