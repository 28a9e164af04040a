"""`celery -A teddy_proposal.tasks worker`"""

import asyncio
import threading
from functools import cache

from teddy.ambient import proposing as ambient
from teddy.db.sets import SET_SIZE
from teddy.dreaming import drafting as dreaming
from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app
from teddy.runtime import Runtime
from teddy_proposal.proposers import ChatModel, Encoder
from teddy_proposal.slots import Slots

_SERVED_CONCURRENCY = 16
_first_use = threading.Lock()


@cache
def _slots(runtime: Runtime) -> list[Slots]:
    settings, model = runtime.settings, ChatModel(runtime)
    count = settings.model_concurrency or _SERVED_CONCURRENCY
    if settings.ambient_uses_endpoint:
        return [Slots(runtime, model, count, [ambient.WORK, dreaming.WORK])]
    return [
        Slots(runtime, Encoder(runtime), 1, [ambient.WORK]),
        # With no model every run ends at a gate and takes no slot, so whole sets may start.
        Slots(runtime, model, count if settings.model_url else SET_SIZE, [dreaming.WORK]),
    ]


def propose(runtime: Runtime) -> None:
    with _first_use:
        idle = [slots for slots in _slots(runtime) if slots.nudge()]
    if idle:
        asyncio.run(_work(idle))


async def _work(idle: list[Slots]) -> None:
    # One failing must not cancel the other, whose calls are in flight.
    ends = await asyncio.gather(*(slots.work() for slots in idle), return_exceptions=True)
    for error in filter(None, ends):
        raise error


# A thread for each kind of slots, and one to take the nudges that wake them.
DUTY = Duty(Service.PROPOSAL, nudge=lambda runtime, _: propose(runtime), sweep=propose, threads=3)
app = celery_app(DUTY)
