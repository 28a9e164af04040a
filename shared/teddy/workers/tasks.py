"""Turning a service's duty into Celery tasks."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from celery import Celery, signals
from kombu import Queue
from kombu.transport.virtual import Channel

from teddy import logs, schema
from teddy.db import revisions
from teddy.errors import TeddyError
from teddy.logs import log
from teddy.queues import Service, broker
from teddy.runs import jobs, last_active, saved_endpoints
from teddy.runtime import Runtime
from teddy.settings import load_settings
from teddy.workers.liveness import Liveness


@dataclass(frozen=True)
class Duty:
    """All that a service does. A sweep must find whatever a lost nudge would have pointed to."""

    service: Service
    nudge: Callable[[Runtime, Sequence[str]], None]
    sweep: Callable[[Runtime], object]
    threads: int = 2
    """One to do the work, and one so that a nudge need not wait for a long sweep."""


class TaskFailed(Exception):
    """Stands in for an error whose own text must not reach Celery's logs, events or Flower."""


@cache
def runtime() -> Runtime:
    return Runtime.of(load_settings())


def celery_app(*duties: Duty) -> Celery:
    """An app that consumes these services' queues. Settings are read when it is first used."""
    app = Celery("teddy", set_as_current=False)
    app.add_defaults(lambda: _configuration(duties))
    for duty in duties:
        _register(app, duty)
    return app


def _register(app: Celery, duty: Duty) -> None:
    @app.task(name=f"{duty.service.queue}.nudge", shared=False)
    def nudge(run_ids: list[str]) -> None:
        _perform(duty.service, lambda: duty.nudge(runtime(), run_ids))

    @app.task(name=f"{duty.service.queue}.sweep", shared=False)
    def sweep() -> None:
        _perform(duty.service, lambda: sweep_once(duty, runtime()))


def sweep_once(duty: Duty, runtime: Runtime) -> None:
    duty.sweep(runtime)
    with runtime.db.write() as tx:
        last_active.record(tx, duty.service)


def _perform(service: Service, work: Callable[[], None]) -> None:
    """Unless the schema has moved past this release. No error's own text gets out."""
    try:
        with runtime().db.read() as tx:
            revisions.refuse_newer(tx)
            saved_endpoints.take_up(runtime(), tx)
        return work()
    except revisions.NewerSchema as error:
        log.error("this worker stops", extra={"advice": str(error)})
        if not runtime().stopping.is_set():
            runtime().stopping.set()
            os.kill(os.getpid(), signal.SIGTERM)
        return None
    except Exception as error:
        log.exception("a task failed; the next sweep tries again", extra={"service": service})
        failure = TaskFailed(type(error).__name__)
    raise failure


def _configuration(duties: Sequence[Duty]) -> dict[str, Any]:
    settings = runtime().settings
    interval = settings.sweep_interval.total_seconds()
    sweeps = {
        service.value: {
            "task": f"{service.queue}.sweep",
            "schedule": interval,
            "options": {"queue": service.queue, "expires": max(interval, 10)},
        }
        for service in Service
    }
    return broker.configuration(settings) | {
        "task_queues": [Queue(duty.service.queue) for duty in duties],
        "task_default_queue": duties[0].service.queue,
        # Threads, since the work waits on sockets, and a forked child would share the pool.
        "worker_pool": "threads",
        "worker_concurrency": sum(duty.threads for duty in duties),
        # With a limit, the thread pool's late acknowledgements stall the consumer for a second.
        "worker_prefetch_multiplier": 0,
        "worker_disable_rate_limits": True,
        "beat_scheduler": "teddy.workers.beat:Scheduler",
        "beat_schedule": sweeps,
        "beat_max_loop_interval": 1,
    }


@signals.setup_logging.connect
def _log_as_teddy_does(**_: object) -> None:
    logs.configure(runtime().settings.log_level)


@signals.worker_init.connect
def _refuse_an_unusable_schema(**_: object) -> None:
    try:
        schema.check(runtime().db)
    except TeddyError as error:
        sys.exit(f"teddy: {error}")


@signals.worker_init.connect
def _load_the_jobs(**_: object) -> None:
    """Now, so that no run waits for it. What is loaded stays, and the collector can pass it by."""
    jobs.every()
    gc.freeze()


@signals.worker_init.connect
def forget_nudges_in_hand(**_: object) -> None:
    """Kombu would put them back when a connection closes. If it closed because Redis went away,
    that fails halfway, and the worker ends instead of connecting again."""
    Channel.do_restore = False


@signals.worker_init.connect
def _answer_the_probe(sender: Any, **_: object) -> None:
    if file := runtime().settings.probe_file:
        try:
            Liveness(runtime(), file, sender).watch()
        except OSError as error:
            sys.exit(f"teddy: cannot write TEDDY_PROBE_FILE, {file}: {error.strerror}")


@signals.worker_shutting_down.connect
def _take_no_new_work(**_: object) -> None:
    runtime().stopping.set()
