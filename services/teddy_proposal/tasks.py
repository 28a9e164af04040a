"""`celery -A teddy_proposal.tasks worker`"""

import asyncio
import threading
from functools import cache

from teddy.contracts.relay import SavedEndpoints
from teddy.db.sets import SET_SIZE
from teddy.queues import Service
from teddy.runs import jobs
from teddy.runtime import Runtime
from teddy.workers.tasks import Duty, celery_app
from teddy_proposal.proposers import ChatModel, Encoder
from teddy_proposal.slots import Slots

_SERVED_CONCURRENCY = 16
_first_use = threading.Lock()


@cache
def _slots(runtime: Runtime, _: SavedEndpoints) -> list[Slots]:
    """They are made anew when an admin saves another model."""
    settings = runtime.settings
    works = [work for job in jobs.every() for work in job.works(settings)]
    local = [work for work in works if not work.needs_endpoint]
    # With no model every run ends at a gate and takes no slot, so whole sets may start.
    count = (settings.model_concurrency or _SERVED_CONCURRENCY) if settings.model_url else SET_SIZE
    urgent = [work for work in local if work.job not in jobs.in_background()]
    return [
        Slots(runtime, Encoder(), 1, urgent, urgent=bool(urgent)),
        Slots(runtime, ChatModel(runtime), count, [w for w in works if w.needs_endpoint]),
        Slots(
            runtime,
            Encoder(),
            1,
            [work for work in local if work not in urgent],
            chores=[work.chore for work in works if work.chore],
        ),
    ]


def propose(runtime: Runtime) -> None:
    with _first_use:
        idle = [slots for slots in _slots(runtime, runtime.saved) if slots.nudge()]
    if idle:
        asyncio.run(_work(idle))


async def _work(idle: list[Slots]) -> None:
    # One failing must not cancel the others, whose calls are in flight.
    ends = await asyncio.gather(*(slots.work() for slots in idle), return_exceptions=True)
    for error in filter(None, ends):
        raise error


# A thread for each kind of slots, and one to take the nudges that wake them.
DUTY = Duty(Service.PROPOSAL, nudge=lambda runtime, _: propose(runtime), sweep=propose, threads=4)
app = celery_app(DUTY)
