"""Every refusal has one shape: a line that names the cause, and echoes nothing that was sent."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError, TimeoutError

from teddy.contracts.values import Contract, storable
from teddy.errors import Conflict, Forbidden, NotFound, TeddyError, describe
from teddy.logs import log


class Problem(Contract):
    detail: str


SHAPES: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem}}
_STATUS: dict[type, int] = {Forbidden: 403, NotFound: 404, Conflict: 409}


def install(app: FastAPI) -> None:
    @app.exception_handler(TeddyError)
    def refused(_: Request, error: TeddyError) -> JSONResponse:
        return _problem(_STATUS.get(type(error), 422), str(error))

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        problems = ({**each, "loc": each["loc"][1:] or each["loc"]} for each in error.errors())
        return _problem(422, describe(problems))

    @app.exception_handler(OperationalError)
    @app.exception_handler(TimeoutError)
    def unavailable(_: Request, error: Exception) -> JSONResponse:
        log.error("the database is unavailable", exc_info=error)
        return _problem(503, "the database is unavailable; try again")


def _problem(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": storable(detail)}, status)
