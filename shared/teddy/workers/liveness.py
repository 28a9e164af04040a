"""A worker's proof that it still consumes: a file that it keeps touching, for `teddy probe`.

Replicas share their service's queue, so a sweep vouches only for whichever took it. Each worker
therefore sends an echo to a queue of its own, which comes back the way all work does: through the
broker, the consumer and the thread pool.
"""

import secrets
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

from celery import Celery, signals
from celery.worker import state
from kombu import Exchange, Queue
from sqlalchemy import event, select

from teddy import home
from teddy.db.database import Database
from teddy.logs import log
from teddy.queues.broker import Broker
from teddy.runtime import Runtime

_ECHO = "teddy.echo"
_LONGEST_PAUSE_SECONDS = 15.0
_QUEUE_LIFETIME_SECONDS = 600


class Liveness:
    def __init__(self, runtime: Runtime, file: Path, worker: Any) -> None:
        self._runtime, self._file, self._worker = runtime, file, worker
        name = f"{_ECHO}.{secrets.token_hex(8)}"
        self._own_queue = Queue(name, Exchange(name), name, expires=_QUEUE_LIFETIME_SECONDS)
        self._sender: Any = Broker(runtime.settings).app  # The stubs refuse a `Queue`.
        self._answered = threading.Event()
        self._committed = threading.Event()

    def watch(self) -> None:
        """Call it before the worker starts to consume."""
        home.private_file(self._file).unlink()  # A predecessor's proves nothing.
        app: Celery = self._worker.app

        @app.task(name=_ECHO, shared=False, lazy=False)
        def echo() -> None:
            if all(map(self._worker.consumer.task_consumer.consuming_from, app.conf.task_queues)):
                self._answered.set()
                home.private_file(self._file).touch()

        @signals.worker_ready.connect(weak=False)
        def begin(**_: object) -> None:
            threading.Thread(target=self._keep_asking, daemon=True).start()

        app.amqp.queues.select_add(self._own_queue)
        event.listen(self._runtime.db.engine, "commit", lambda _: self._committed.set())

    def _keep_asking(self) -> None:
        interval = self._runtime.settings.sweep_interval.total_seconds()
        pause = min(interval, _LONGEST_PAUSE_SECONDS)
        while True:
            self._answered.clear()
            self._committed.clear()
            sent = self._send_echo()
            if self._runtime.stopping.wait(pause):
                return
            if self._answered.is_set():
                continue
            # A restart cures none of these, and an outage would have every worker restart at once.
            if self._busy() or not sent or not self._database_answers():
                self._excuse()
            else:
                log.warning("this worker has not answered its own echo")

    def _send_echo(self) -> bool:
        try:
            with self._sender.connection_for_write() as connection:
                self._sender.send_task(_ECHO, queue=self._own_queue, connection=connection)
        except Exception:
            return False
        return True

    def _busy(self) -> bool:
        """Whether the echo waits for a thread behind long tasks that are getting on."""
        return self._committed.is_set() and len(state.active_requests) >= self._worker.concurrency

    def _database_answers(self) -> bool:
        """Asks on a new connection, since a restart does cure a pool of dead ones."""
        url = home.database_url(self._runtime.settings)
        try:
            with closing(Database(url)) as db, db.read() as tx:
                tx.execute(select(1))
        except Exception:
            return False
        return True

    def _excuse(self) -> None:
        """Only a worker that has answered once, so that a misconfigured one never looks ready."""
        if self._file.exists():
            self._file.touch()
