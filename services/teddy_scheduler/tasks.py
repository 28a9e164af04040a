"""`celery -A teddy_scheduler.tasks worker --beat`"""

from teddy.queues import Service
from teddy.runtime import Runtime
from teddy.workers.tasks import Duty, celery_app
from teddy_scheduler.dispatch import dispatch
from teddy_scheduler.reaper import reap
from teddy_scheduler.retention import prune


def _sweep(runtime: Runtime) -> None:
    reap(runtime)
    dispatch(runtime)
    prune(runtime)


DUTY = Duty(Service.SCHEDULER, nudge=lambda runtime, _: dispatch(runtime), sweep=_sweep)
app = celery_app(DUTY)
