"""`celery -A teddy_status.tasks worker`"""

from teddy.queues import Service
from teddy.runtime import Runtime
from teddy.workers.tasks import Duty, celery_app
from teddy_status import audit
from teddy_status.follow import catch_up, on_nudge


def _sweep(runtime: Runtime) -> None:
    catch_up(runtime)
    audit.step(runtime)


DUTY = Duty(Service.STATUS, nudge=lambda runtime, _: on_nudge(runtime), sweep=_sweep)
app = celery_app(DUTY)
