"""`celery -A teddy_delivery.tasks worker`"""

from collections.abc import Sequence

from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app
from teddy.runtime import Runtime
from teddy_delivery.reconciler import examine_all, examine_mirrors
from teddy_delivery.sender import send_due


def _nudge(runtime: Runtime, _: Sequence[str]) -> None:
    examine_mirrors(runtime)
    send_due(runtime)


def _sweep(runtime: Runtime) -> None:
    examine_all(runtime)
    send_due(runtime)


# A slow receiver keeps its set's thread until the send time-out, so there are several.
DUTY = Duty(Service.DELIVERY, nudge=_nudge, sweep=_sweep, threads=8)
app = celery_app(DUTY)
