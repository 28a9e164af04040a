"""Choosing runs by job and category. A mistyped word is refused, and not read as `unknown`."""

from typing import Annotated

from pydantic import BeforeValidator

from teddy.contracts.runs import Category, Job, Reason, Word


def _one_of(words: type[Word]) -> BeforeValidator:
    def check(given: str) -> str | None:
        if given and words(given) != given:
            raise ValueError(f"expected one of {', '.join(words)}")
        return given or None

    return BeforeValidator(check)


JobFilter = Annotated[Job | None, _one_of(Job)]
CategoryFilter = Annotated[Category | None, _one_of(Category)]
ReasonFilter = Annotated[Reason | None, _one_of(Reason)]
