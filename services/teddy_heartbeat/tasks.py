"""`celery -A teddy_heartbeat.tasks worker`"""

from collections.abc import Sequence

from teddy.queues import Service
from teddy.runs import jobs
from teddy.runtime import Runtime
from teddy.workers.tasks import Duty, celery_app


def settle_all(runtime: Runtime, run_ids: Sequence[str] | None = None) -> None:
    for job in jobs.every():
        job.settle(runtime, run_ids)


DUTY = Duty(Service.HEARTBEAT, nudge=settle_all, sweep=settle_all)
app = celery_app(DUTY)
