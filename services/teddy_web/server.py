"""Serving the application over HTTP."""

import socket
import threading
from contextlib import suppress

import uvicorn
from sqlalchemy.exc import SQLAlchemyError

from teddy.alerts import watch
from teddy.errors import TeddyError
from teddy.runs import saved_endpoints
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy_web import connections
from teddy_web.app import create_app

_LOOK_SECONDS = 10


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise TeddyError(
            f"cannot listen on {settings.host}:{settings.port} ({error.strerror}); "
            "see TEDDY_HOST and TEDDY_PORT"
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers' ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(runtime: Runtime, listener: socket.socket) -> None:
    """Returns on SIGINT or SIGTERM. There is no access log, as an address may hold a secret."""
    connections.make_room()
    watch.start(runtime)
    threading.Thread(target=_follow_saved_endpoints, args=[runtime], daemon=True).start()
    config = uvicorn.Config(
        create_app(runtime),
        http=connections.Protocol,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    _Server(config, runtime).run([listener])


def _follow_saved_endpoints(runtime: Runtime) -> None:
    """Another web process may save them."""
    while not runtime.stopping.is_set():
        with suppress(SQLAlchemyError), runtime.db.read() as tx:
            saved_endpoints.take_up(runtime, tx)
        runtime.stopping.wait(_LOOK_SECONDS)


class _Server(uvicorn.Server):
    """Ends the waits of polling bots when it is asked to stop."""

    def __init__(self, config: uvicorn.Config, runtime: Runtime) -> None:
        super().__init__(config)
        self._stopping = runtime.stopping

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)
