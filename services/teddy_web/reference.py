"""The API's reference, as one page that is made from its OpenAPI description."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from teddy_web.dashboard.rendering import page

router = APIRouter()


@router.get("/docs", include_in_schema=False)
def reference(request: Request) -> Response:
    """It tells nothing of this installation, so it needs no token."""
    described: dict[str, Any] = request.app.openapi()
    by_tag = defaultdict(list)
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            by_tag[operation.get("tags", ["other"])[0]].append((method.upper(), path, operation))
    return page(request, "reference.html", by_tag=by_tag, shapes=described["components"]["schemas"])
