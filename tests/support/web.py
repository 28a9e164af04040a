"""The web application on a world's store and clock."""

import html
import re
import socket
import threading
from contextlib import contextmanager

import uvicorn
from fastapi.testclient import TestClient

from teddy.contracts.access import TokenRequest
from teddy.operations import access
from teddy_web.app import create_app
from teddy_web.connections import Protocol

_routes = []


def client(world, token="admin-token", **options):
    headers = bearer(token) if token else {}
    return TestClient(_app(world), headers=headers, **options)


def browser(world, token="admin-token"):
    """Logged in, and sending what a browser does."""
    web = client(world, None, follow_redirects=False)
    web.headers.update({"Accept": "text/html", "Sec-Fetch-Site": "same-origin"})
    if token:
        assert web.post("/login", data={"token": token}).status_code == 303
    return web


def words(reply):
    """What a person reads on the page, without its technical details."""
    visible = re.sub(
        r'(?s)<details class="card details">.*?</details>|<title>.*?</title>', "", reply.text
    )
    inline = re.sub(r"</?(time|code|strong|b|q)\b[^>]*>", "", visible)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", inline)).split())


@contextmanager
def served(world):
    """On a loopback port, for a browser. Gives the address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        world.restart(port=listener.getsockname()[1])
        app = _app(world)
        server = uvicorn.Server(
            uvicorn.Config(_following(world, app), http=Protocol, log_config=None)
        )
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


def _following(world, app):
    """A test may restart the world while it is served."""

    async def serve(scope, receive, send):
        app.state.runtime = world.runtime
        await app(scope, receive, send)

    return serve


def _app(world):
    """A new application with the first one's routes, which hold no state and are slow to set up."""
    app = create_app(world.runtime)
    if not _routes:
        _routes.extend(app.routes)
    app.routes[:] = _routes
    return app
