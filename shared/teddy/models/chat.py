"""One request to a chat model, and the ways in which it can go wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any, NamedTuple

from teddy.contracts.ambient import Source
from teddy.contracts.runs import Downtime, Fault
from teddy.models import tokens

JsonSchema = dict[str, Any]


@dataclass(frozen=True)
class Chat:
    name: str
    instructions: str = field(repr=False)
    data: str = field(repr=False)
    """The contract's JSON. It is the last user message, and holds all conversation text."""
    schema: JsonSchema = field(repr=False)
    examples: Sequence[tuple[str, str]] = field(default=(), repr=False)
    """Made-up data, each with its right answer. They are shown as earlier turns."""
    reply_tokens: int | None = None
    """The reply's limit, in place of the setting."""

    @cached_property
    def data_tokens(self) -> int:
        return tokens.count(self.data)

    @property
    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.instructions)]
        for data, answer in self.examples:
            turns += [("user", data), ("assistant", answer)]
        return [{"role": role, "content": text} for role, text in (*turns, ("user", self.data))]


class Usage(NamedTuple):
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Answer(str):
    """A model's text, which brings what it cost into the transaction that stores it."""

    usage = Usage()


@dataclass(frozen=True, slots=True)
class Reply:
    """The counts are the server's own, if it gives any."""

    answer: str = field(repr=False)
    prompt_tokens: int | None = None
    reply_tokens: int | None = None


class CallFailed(Exception):
    """It never holds the server's own words, which may quote the prompt or the key."""

    def __init__(
        self,
        fault: Fault,
        http_status: int | None = None,
        *,
        downtime: Downtime | None = None,
        retry_after: timedelta | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(fault if http_status is None else f"{fault} (HTTP {http_status})")
        self.fault = fault
        self.http_status = http_status
        self.downtime = downtime
        self.retry_after = retry_after
        self.usage = usage
        """What it cost all the same."""


def within(length: int, sources: Sequence[Source]) -> tuple[Source, ...]:
    """The sources with their longest sides cut, so that all their text fits this length."""
    sides = sorted(len(side) for source in sources for side in (source.user, source.assistant))
    for fitted, side in enumerate(sides):
        share = length // (len(sides) - fitted)
        if side > share:
            return tuple(
                each.model_copy(
                    update={"user": each.user[:share], "assistant": each.assistant[:share]}
                )
                for each in sources
            )
        length -= side
    return tuple(sources)


# A server that refuses the lengths in these schemas gets them without: see `dialect`.


def record(**properties: JsonSchema) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(*values: str) -> JsonSchema:
    return {"type": "string", "enum": list(values)}


def list_of(item: JsonSchema, fewest: int, most: int) -> JsonSchema:
    return {"type": "array", "items": item, "minItems": fewest, "maxItems": most}
