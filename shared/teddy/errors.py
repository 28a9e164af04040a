"""Errors that a person can act on. Each reads as one line that names its cause."""

from collections.abc import Iterable, Mapping
from typing import Any


class TeddyError(Exception):
    """The command prints it without a traceback, and the API answers it with a 4xx status."""


class NotFound(TeddyError):
    """No such profile, run or entry."""


class Forbidden(TeddyError):
    """The token is valid, but does not reach that far."""


class Conflict(TeddyError):
    """The request is well formed, but the present state does not allow it."""


def describe(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's findings on one line, without the values, which may be private."""
    return "; ".join(_describe(problem) for problem in list(problems)[:5])


def _describe(problem: Mapping[str, Any]) -> str:
    where = ".".join(str(step) for step in problem["loc"])
    what: str = problem["msg"].removeprefix("Value error, ")
    return f"{where}: {what}" if where else what
