"""Parsing a model's answer. Packaging is forgiven; content is never repaired."""

import re
from typing import TypeVar

from pydantic import ValidationError

from teddy.contracts.values import Contract

_LEADING_THOUGHTS = re.compile(r"<(think|thinking)>.*?</\1>|(?![{`]).*?</think>", re.DOTALL)
"""Some chat templates write the opening tag themselves."""
_OUTER_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)

AnyContract = TypeVar("AnyContract", bound=Contract)


def parse(contract: type[AnyContract], answer: str) -> AnyContract | None:
    text = answer.strip()
    if thoughts := _LEADING_THOUGHTS.match(text):
        text = text[thoughts.end() :].strip()
    if fenced := _OUTER_FENCE.fullmatch(text):
        text = fenced[1]
    try:
        return contract.model_validate_json(text, strict=True)
    except ValidationError:
        return None
