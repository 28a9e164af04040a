"""Probes, and the API's own description."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request

from teddy import schema
from teddy.db import revisions
from teddy_web.access import ANY_TOKEN, Teddy

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
def ready(teddy: Teddy) -> dict[str, str]:
    """Ready when the database answers and has this release's schema. The broker may be down."""
    try:
        schema.check(teddy.db)
    except revisions.UnusableSchema as error:
        raise HTTPException(503, str(error)) from None
    return {"status": "ok"}


@router.get("/openapi.json", dependencies=[ANY_TOKEN], include_in_schema=False)
def description(request: Request) -> dict[str, Any]:
    described: dict[str, Any] = request.app.openapi()
    return described
