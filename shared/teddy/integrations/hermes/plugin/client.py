"""One profile's part of Teddy's HTTP API, as `teddy connect hermes` wrote it down."""

import json
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

CONNECTION = "connection.json"
_TIMEOUT_SECONDS = 10
_RECONNECT = "Run `teddy connect hermes` again."


class Unavailable(Exception):
    """Its text is fit to show to the owner."""


def home_of(hermes_profile: str | None) -> Path:
    """One gateway may serve several profiles, with the plugins of its own home."""
    home = Path(__file__).parents[2]
    if not hermes_profile:
        return home
    root = home.parents[1] if home.parent.name == "profiles" else home
    return root if hermes_profile == "default" else root / "profiles" / hermes_profile


@dataclass(frozen=True)
class Teddy:
    address: str
    profile: str
    token: str = field(repr=False)
    chats: list[str]
    """The owner's direct chats, each as `platform:chat`."""
    version: int = 1

    @classmethod
    def connected(cls, hermes_profile: str | None = None) -> Self:
        """Read at each use, so that connecting again or undoing it holds without a restart."""
        return cls.saved_in(home_of(hermes_profile) / "plugins" / "teddy")

    @classmethod
    def saved_in(cls, folder: Path) -> Self:
        try:
            return cls(**json.loads((folder / CONNECTION).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise Unavailable(f"Teddy is not connected. {_RECONNECT}") from None

    def get(self, path: str) -> dict[str, Any]:
        return _object(self.request("GET", path))

    def post(self, path: str, **body: object) -> dict[str, Any]:
        return _object(self.request("POST", path, json.dumps(body)))

    def request(self, method: str, path: str, body: str | None = None) -> bytes:
        """`http.client` knows no proxy and follows no redirect, so the token goes nowhere else."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        server = urlsplit(self.address).netloc
        try:
            with closing(HTTPConnection(server, timeout=_TIMEOUT_SECONDS)) as http:
                http.request(method, f"/v1/profiles/{self.profile}{path}", body, headers)
                reply = http.getresponse()
                content = reply.read()
        except (OSError, HTTPException):
            raise Unavailable("Teddy does not answer. Is `teddy up` running?") from None
        if reply.status in (401, 403):
            raise Unavailable(f"Teddy does not accept this plugin's token. {_RECONNECT}")
        if reply.status in (404, 422):
            raise Unavailable(f"Teddy refused that: {_object(content).get('detail')}")
        if reply.status != 200:
            raise Unavailable(f"Teddy cannot answer now (HTTP {reply.status}).")
        return content


def _object(content: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(content))
    except (ValueError, TypeError):
        raise Unavailable(f"Something else answers at Teddy's address. {_RECONNECT}") from None
