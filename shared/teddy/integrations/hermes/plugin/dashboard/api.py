"""What the tab reads. Hermes mounts this behind its login, and Teddy's token stays on this side.

Hermes asks for a router of its own FastAPI, and loads this file apart from the plugin's package.
"""

from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query

_client = ModuleType("teddy_client")
_client.__file__ = str(Path(__file__).parents[1] / "client.py")
SourceFileLoader(_client.__name__, _client.__file__).exec_module(_client)

router = APIRouter()


@router.get("/overview")
def overview() -> dict[str, Any]:
    return _asking(
        lambda teddy: {
            "scene": teddy.get("/scene"),
            "picture": teddy.request("GET", "/scene.svg").decode(),
            "status": teddy.get("/status"),
        }
    )


@router.get("/history")
def history(cursor: str = "") -> dict[str, Any]:
    return _asking(lambda teddy: teddy.get(f"/history?{urlencode({'cursor': cursor})}"))


@router.get("/explanation")
def explanation(run: Annotated[str, Query(pattern="^[0-9a-z]+$")]) -> dict[str, Any]:
    return _asking(lambda teddy: teddy.get(f"/runs/{run}/explanation"))


def _asking(ask: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    try:
        return ask(_client.Teddy.connected())
    except _client.Unavailable as error:
        return {"unavailable": str(error)}
