"""The web application on a world's store and clock."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from fastapi.testclient import TestClient

from teddy.contracts.access import TokenRequest
from teddy.operations import access
from teddy_web.app import create_app


def client(world, token="admin-token", **options):
    headers = bearer(token) if token else {}
    return TestClient(create_app(world.runtime), headers=headers, **options)


@contextmanager
def served(world):
    """On a loopback port, for a browser. Gives the address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        world.restart(port=listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(create_app(world.runtime), log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield world.runtime.settings.address
        finally:
            server.should_exit = True
            thread.join()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def issue(world, *scopes, profile="default", **fields):
    return access.create_token(world.runtime, profile, TokenRequest(scopes=scopes, **fields))
