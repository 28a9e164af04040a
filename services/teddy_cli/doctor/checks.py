"""What one check found."""

from typing import Literal

from teddy.contracts.values import Contract


class Check(Contract):
    name: str
    result: Literal["ok", "warning", "failed"]
    detail: str
    fix: str | None = None


def passed(name: str, detail: str) -> Check:
    return Check(name=name, result="ok", detail=detail)


def warning(name: str, detail: str, fix: str | None) -> Check:
    return Check(name=name, result="warning", detail=detail, fix=fix)


def failed(name: str, detail: str, fix: str | None) -> Check:
    return Check(name=name, result="failed", detail=detail, fix=fix)
