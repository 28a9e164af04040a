"""Reaching the broker: Redis, or a folder in the home."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from teddy import home
from teddy.db.sets import split
from teddy.logs import log
from teddy.queues import Service
from teddy.settings import Settings

if TYPE_CHECKING:
    from celery import Celery

_REST_SECONDS = 2.0
"""After a failure nudges are dropped for this long, so that no request waits on a dead broker."""


def folder(settings: Settings) -> Path:
    return settings.home / "queues"


def configuration(settings: Settings) -> dict[str, Any]:
    common = {
        "task_ignore_result": True,
        "task_publish_retry": False,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_channel_error_retry": True,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
    }
    if settings.broker_url:
        return common | {
            "broker_url": _verified(settings.broker_url.get_secret_value()),
            "broker_transport_options": {
                "ack_emulation": False,  # A nudge may be lost, so Redis need keep no copy.
                "socket_connect_timeout": 2,
                "socket_timeout": 5,
                "socket_keepalive": True,
                "health_check_interval": 10,
            },
        }
    return common | {
        "broker_url": "filesystem://localhost",
        "broker_transport": "teddy.queues.folder:Transport",
        "broker_transport_options": {
            "data_folder_in": str(home.private_folder(folder(settings))),
            "data_folder_out": str(folder(settings)),
            "control_folder": str(folder(settings) / "exchanges"),
            "polling_interval": 0.1,
        },
    }


def _verified(url: str) -> str:
    """Left to itself, Kombu takes any certificate."""
    if not url.startswith("rediss://") or "ssl_cert_reqs=" in url:
        return url
    return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._resting_until = 0.0

    @cached_property
    def app(self) -> "Celery":
        from celery import Celery  # A command that only reads never pays for this import.

        app = Celery("teddy", set_as_current=False)
        config = configuration(self._settings)
        config["broker_transport_options"]["max_retries"] = 0
        app.conf.update(config)
        return app

    def nudge(self, service: Service, run_ids: Sequence[str] = (), /) -> None:
        if time.monotonic() < self._resting_until:
            return
        try:
            for ids in split(run_ids) if run_ids else [[]]:
                self.app.send_task(
                    f"{service.queue}.nudge",
                    args=[list(ids)],
                    queue=service.queue,
                    expires=self._settings.sweep_interval.total_seconds(),
                    ignore_result=True,
                )
        except Exception:
            self._resting_until = time.monotonic() + _REST_SECONDS
            log.warning("a nudge was lost; the next sweep finds the work", extra={"to": service})
