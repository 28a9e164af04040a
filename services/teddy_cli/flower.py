"""Flower, read-only and behind the admin token. `teddy up --flower` starts this module."""

import logging
import signal
import sys
from contextlib import suppress

from celery import Celery
from flower.app import Flower
from flower.options import options
from flower.urls import settings as pages
from flower.views.monitor import Metrics

from teddy import home, logs
from teddy.errors import TeddyError
from teddy.queues import broker
from teddy.settings import Settings, load_settings
from teddy_cli.supervisor import end_with_parent

_MOST_TASKS = 10_000
_FORGET_WORKERS_AFTER_SECONDS = 600


class _GuardedMetrics(Metrics):  # type: ignore[misc]
    """Flower's own asks for no login."""

    def prepare(self) -> None:
        self.get_current_user()


def serve(settings: Settings) -> None:
    """Returns on SIGINT or SIGTERM."""
    logs.configure(settings.log_level)
    logging.getLogger("flower.inspector").setLevel(logging.ERROR)  # It warns until workers are up.
    options.address, options.port = settings.host, settings.flower_port
    options.basic_auth = [f"admin:{home.admin_token(settings)}"]
    options.read_only = True
    options.max_tasks = _MOST_TASKS
    options.purge_offline_workers = _FORGET_WORKERS_AFTER_SECONDS
    # A folder keeps every broadcast for a worker that has died, so there they start with events on.
    options.enable_events = settings.broker_url is not None

    celery = Celery("teddy", set_as_current=False)
    celery.conf.update(broker.configuration(settings))
    flower = Flower(capp=celery, options=options, **pages)
    flower.add_handlers(".*", [("/metrics", _GuardedMetrics)])
    try:
        flower.start_http_server()
    except OSError as error:
        raise TeddyError(
            f"Flower cannot listen on {settings.host}:{settings.flower_port} ({error.strerror}); "
            "see TEDDY_FLOWER_PORT"
        ) from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        flower.start()
    flower.stop()


def _drop_old_listeners(settings: Settings) -> None:
    """In a folder, the queue of a Flower that was killed would go on filling."""
    for pattern in ("exchanges/celeryev.exchange", "*.celeryev.*.msg"):
        for file in broker.folder(settings).glob(pattern):
            file.unlink(missing_ok=True)


if __name__ == "__main__":
    end_with_parent()
    on_loopback = load_settings().model_copy(update={"host": "127.0.0.1"})
    _drop_old_listeners(on_loopback)
    try:
        serve(on_loopback)
    except TeddyError as error:
        sys.exit(f"teddy: {error}")
