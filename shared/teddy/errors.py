"""Errors that a person can act on. Each reads as one line that names its cause."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

Model = TypeVar("Model", bound="BaseModel")

_PLAINLY = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "expected a whole number"),
    **dict.fromkeys(
        ("url_parsing", "url_scheme", "url_syntax_violation"),
        "expected an address that starts with http:// or https://",
    ),
    "greater_than_equal": "expected {ge} or more",
    "greater_than": "expected more than {gt}",
    "less_than_equal": "expected {le} or less",
    "string_too_long": "expected at most {max_length} characters",
}
"""In place of pydantic's own words, for what people mistype."""


class TeddyError(Exception):
    """The command prints it without a traceback, and the API answers it with a 4xx status."""


class NotFound(TeddyError):
    """No such profile, run or entry."""


class Forbidden(TeddyError):
    """The token is valid, but does not reach that far."""


class Conflict(TeddyError):
    """The request is well formed, but the present state does not allow it."""


class Busy(TeddyError):
    """The same request would be taken later."""

    def __init__(self, cause: str, retry_after: int) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
        """Seconds."""


class Invalid(TeddyError):
    """Some values are wrong. `causes` has each by its dotted name, for a form."""

    def __init__(self, problems: Sequence[Mapping[str, Any]]) -> None:
        super().__init__(describe(problems))
        self.causes = {_where(each): _what(each) for each in reversed(problems)}

    @classmethod
    def at(cls, where: str, cause: str) -> Self:
        return cls([{"loc": [where], "msg": cause}])


def checked(contract: type[Model], given: Mapping[str, Any]) -> Model:
    """For what a person has typed."""
    from pydantic import ValidationError  # The command's help needs this module, and no pydantic.

    try:
        return contract.model_validate(given)
    except ValidationError as error:
        raise Invalid(error.errors()) from None


def describe(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's findings on one line, without the values, which may be private."""
    return "; ".join(_describe(problem) for problem in list(problems)[:5])


def _describe(problem: Mapping[str, Any]) -> str:
    where = _where(problem)
    return f"{where}: {_what(problem)}" if where else _what(problem)


def _where(problem: Mapping[str, Any]) -> str:
    return ".".join(str(step) for step in problem["loc"])


def _what(problem: Mapping[str, Any]) -> str:
    if plain := _PLAINLY.get(problem.get("type", "")):
        return plain.format_map(problem.get("ctx", {}))
    return str(problem["msg"]).removeprefix("Value error, ")
