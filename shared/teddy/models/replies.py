"""What a server's reply means. Providers word the same thing in many ways."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from teddy.contracts.runs import Downtime, Fault
from teddy.models.chat import CallFailed, Reply, Usage

BAD_REQUEST = {400, 413, 422}

_FOR_EVERYONE = {401: Downtime.KEY_REFUSED, 402: Downtime.NO_CREDIT, 404: Downtime.NO_SUCH_MODEL}
_BY_WORDS = {
    Downtime.NO_CREDIT: r"insufficient_quota|credit balance is too low|API usage limits",
    Downtime.KEY_REFUSED: r"API_KEY_INVALID|API key (not valid|expired)|pass a valid API key",
    Downtime.NO_SUCH_MODEL: r"invalid_model\b|is not a valid model ID",
}
_LONGEST_WAIT = timedelta(hours=1)


class Refusal(Exception):
    """Its words may quote the prompt or the key, so they stay in this package."""

    def __init__(
        self, status: int | None, words: str = "", headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status)
        self.status, self.words = status, words
        self.retry_after = _retry_after(headers or {}) if status in (429, 503, 529) else None

    @property
    def certain_downtime(self) -> Downtime | None:
        """No request's content could have caused it."""
        if self.status == 429 and self.retry_after is not None and not self._by_words:
            return Downtime.RATE_LIMITED
        return _FOR_EVERYONE.get(self.status or 0)

    @property
    def possible_downtime(self) -> Downtime | None:
        """One odd request can cause these too, and one profile must not stop all others."""
        if self.status is None or self.status == 408 or self.status >= 500:
            return Downtime.FAILING
        by_status = {403: Downtime.KEY_REFUSED, 429: Downtime.RATE_LIMITED}
        return self._by_words or by_status.get(self.status)

    @property
    def _by_words(self) -> Downtime | None:
        """Never certain, since the words may be quoted from the prompt."""
        found = (each for each, words in _BY_WORDS.items() if re.search(words, self.words))
        return next(found, None) if self.status in (400, 429) else None


class Completion(NamedTuple):
    reply: Reply
    is_cut_off: bool


def read(body: bytes) -> Completion:
    """Raises `Refusal` for an error that came with the status 200."""
    try:
        whole = json.loads(body)
        _refuse_for(whole)
        choice = whole["choices"][0]
        _refuse_for(choice)
        texts = (
            text_of(choice["message"].get(key))
            for key in ("content", "reasoning_content", "reasoning")
        )
        answer = next((text for text in texts if text.strip()), "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CallFailed(Fault.MODEL_ERROR) from None
    is_cut_off = choice.get("finish_reason") in ("length", "model_length") and not _is_json(answer)
    return Completion(Reply(answer, *(usage_in(whole) or ())), is_cut_off)


def usage_in(whole: Mapping[str, Any]) -> Usage | None:
    """Gemini counts a model's thoughts in the total alone."""
    match whole.get("usage"):
        case {"prompt_tokens": int(prompt), "completion_tokens": int(reply), **others}:
            if isinstance(total := others.get("total_tokens"), int):
                reply = max(reply, total - prompt)
            if prompt in range(1, 2**30) and reply in range(2**30):
                return Usage(prompt, reply)
    return None


def _refuse_for(part: Any) -> None:
    match part:
        case {"error": {"code": int(status)} as error} if 400 <= status < 600:
            raise Refusal(status, json.dumps(error))
        case {"error": dict() | str()} | {"finish_reason": "error"}:
            raise Refusal(502)


def text_of(content: Any) -> str:
    """A list has the model's thoughts as parts of another type."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(text), dict)
    return False


def _retry_after(headers: Mapping[str, str]) -> timedelta | None:
    given = headers.get("retry-after", "")
    with suppress(ValueError, TypeError, OverflowError):
        if milliseconds := headers.get("retry-after-ms"):
            wait = timedelta(milliseconds=float(milliseconds))
        elif given[:1].isdigit():
            wait = timedelta(seconds=float(given))
        else:
            wait = parsedate_to_datetime(given) - datetime.now(UTC)
        return min(max(wait, timedelta()), _LONGEST_WAIT)
    return None
