"""`celery -A teddy_intake.tasks worker`"""

from functools import cache
from threading import Thread

from celery import signals

from teddy.queues import Service
from teddy.workers.tasks import Duty, celery_app, runtime
from teddy_intake.watcher import Watcher

_watcher = cache(Watcher)


@signals.worker_ready.connect
def _start_watching(**_: object) -> None:
    Thread(target=_watcher(runtime()).watch, daemon=True).start()


DUTY = Duty(
    Service.INTAKE,
    nudge=lambda runtime, _: _watcher(runtime).sweep(),
    sweep=lambda runtime: _watcher(runtime).sweep(),
)
app = celery_app(DUTY)
