"""Every refusal is one line that names the cause: as JSON, or for a browser on a page."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import DBAPIError, OperationalError, TimeoutError
from starlette.exceptions import HTTPException

from teddy.contracts.values import Contract, storable
from teddy.db import troubles
from teddy.errors import Busy, Conflict, Forbidden, NotFound, TeddyError, describe
from teddy.logs import log
from teddy_web.dashboard import login
from teddy_web.dashboard.rendering import page
from teddy_web.headers import EMBED_POLICY


class Problem(Contract):
    detail: str


SHAPES: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem}}
_STATUS: dict[type, int] = {Forbidden: 403, NotFound: 404, Conflict: 409}
_LONGEST_DETAIL = 1_000
_OF_THE_RELAY = re.compile(r"/v1/profiles/[^/]+/openai(/|$)")
_OPENAIS_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_PLAINER = {
    "Not Found": "there is no page at this address",
    "Method Not Allowed": "this address belongs to a button, and has no page of its own",
}


def install(app: FastAPI) -> None:
    for kind in (TeddyError, HTTPException, RequestValidationError, DBAPIError, TimeoutError):
        app.add_exception_handler(kind, of)


def of(request: Request, error: Exception) -> Response:
    match error:
        case Busy():
            return _problem(request, 429, str(error), {"Retry-After": str(error.retry_after)})
        case TeddyError():
            return _problem(request, _STATUS.get(type(error), 422), str(error))
        case HTTPException():
            return _problem(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _problem(request, 422, _cause(error))
    trouble = troubles.of_error(error)
    if not (trouble or isinstance(error, OperationalError | TimeoutError)):
        raise error
    log.error("the database is unavailable", exc_info=error)
    named = " ".join(filter(None, trouble or ()))
    return _problem(request, 503, named or "the database is unavailable; try again")


def _cause(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return f"the body is not JSON, from character {first['loc'][1]}: {first['ctx']['error']}"
    if isinstance(error.body, bytes):
        return "send the body as JSON, with the header Content-Type: application/json"
    return describe({**each, "loc": each["loc"][1:] or each["loc"]} for each in error.errors())


def _problem(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    detail, path = storable(detail)[:_LONGEST_DETAIL], request.url.path
    if _OF_THE_RELAY.match(path):
        kind = _OPENAIS_TYPES.get(
            status, "server_error" if status >= 500 else "invalid_request_error"
        )
        error = {"message": f"Teddy: {detail}", "type": kind, "param": None, "code": None}
        return JSONResponse({"error": error}, status, headers)
    if path.startswith(("/v1/", "/metrics")) or "text/html" not in request.headers.get(
        "accept", ""
    ):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        return login.ask_again(request)
    shown = page(request, "problem.html", status, code=status, detail=_PLAINER.get(detail, detail))
    if path.startswith("/embed/"):  # Or the frame would show the browser's own broken page.
        shown.headers["Content-Security-Policy"] = EMBED_POLICY
    return shown
