"""`celery -A teddy_delivery.tasks worker`"""

from collections.abc import Sequence
from functools import cache

from teddy.queues import Service
from teddy.runtime import Runtime
from teddy.workers.tasks import Duty, celery_app
from teddy_delivery.reconciler import examine_all, examine_mirrors
from teddy_delivery.sender import Sender

_sender = cache(Sender)


def _nudge(runtime: Runtime, _: Sequence[str]) -> None:
    examine_mirrors(runtime)
    _sender(runtime).send_due()


def _sweep(runtime: Runtime) -> None:
    examine_all(runtime)
    _sender(runtime).send_due()


# A thread for the sends, one for a sweep, and one to take nudges.
DUTY = Duty(Service.DELIVERY, nudge=_nudge, sweep=_sweep, threads=3)
app = celery_app(DUTY)
