"""Model slots. A run starts only when one is free, so no claim ever ages in a queue.

The task that finds the slots idle works them until nothing is queued or in flight. A nudge that
comes meanwhile only wakes that task. Each call has a slot to itself, while runs are started and
their answers stored in sets of however many are ready.
"""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

from sqlalchemy.exc import SQLAlchemyError

from teddy.contracts.runs import Fault
from teddy.db.sets import SET_SIZE
from teddy.logs import log
from teddy.models.chat import CallFailed
from teddy.queues import Service
from teddy.runs import jobs, ledger, priority
from teddy.runs.model_calls import Call, Chore, Work
from teddy.runtime import Runtime
from teddy_proposal.proposers import Proposer

_LOOK_UP_SECONDS = 0.25
"""How soon a stop is noticed, and how soon a run is tried again whose profile was locked."""
_RECRUIT_SECONDS = 1.0


class Slots:
    def __init__(
        self,
        runtime: Runtime,
        proposer: Proposer,
        count: int,
        works: Sequence[Work],
        *,
        chores: Sequence[Chore] = (),
        urgent: bool = False,
    ) -> None:
        """While `urgent` slots are worked, background work in this process pauses."""
        self._chores, self._urgent = chores, urgent
        self._runtime, self._proposer, self._count, self._works = runtime, proposer, count, works
        self._lock = threading.Lock()
        self._worked = False
        self._nudged = False
        self._interrupt: Callable[[], object] = lambda: None

    def nudge(self) -> bool:
        """Says whether the slots were idle, in which case the caller must now `work` them."""
        if not (self._works or self._chores):
            return False
        with self._lock:
            idle, self._worked, self._nudged = not self._worked, True, True
            self._interrupt()
        return idle

    async def work(self) -> None:
        with priority.urgent() if self._urgent else nullcontext():
            await self._work()

    async def _work(self) -> None:
        shift = _Shift(self._runtime, self._proposer, self._count)
        loop = asyncio.get_running_loop()
        self._interrupt = lambda: loop.call_soon_threadsafe(shift.stirred.set)
        try:
            while not self._runtime.stopping.is_set():
                if self._take_nudge():
                    shift.expect(self._works, self._chores)
                await shift.turn()
                if shift.over:
                    await self._proposer.release()
                    if self._leave(unless_nudged=True):
                        return
            await shift.give_up()
        except BaseException:
            self._leave(unless_nudged=False)
            raise
        self._leave(unless_nudged=False)

    def _take_nudge(self) -> bool:
        with self._lock:
            nudged, self._nudged = self._nudged, False
        return nudged

    def _leave(self, *, unless_nudged: bool) -> bool:
        with self._lock:
            if not (unless_nudged and self._nudged):
                self._worked, self._interrupt = False, lambda: None
            return not self._worked


class _Shift:
    """One unbroken stretch of work on the slots."""

    def __init__(self, runtime: Runtime, proposer: Proposer, count: int) -> None:
        self._runtime, self._proposer, self._count = runtime, proposer, count
        self.stirred = asyncio.Event()
        self._expected: list[Work] = []
        """Jobs that may have queued runs; the one whose turn is longest ago comes first."""
        self._chores: list[Chore] = []
        """Those that may have more to do, in the same order."""
        self._calls: dict[asyncio.Task[str | Fault], tuple[Work, str]] = {}
        self._probe: asyncio.Task[None] | None = None
        self._recruited_at = 0.0
        self._unannounced = False

    @property
    def over(self) -> bool:
        probing = self._probe and not self._probe.done()
        return not (self._expected or self._chores or self._calls or probing)

    def expect(self, works: Sequence[Work], chores: Sequence[Chore]) -> None:
        self._expected += [work for work in works if work not in self._expected]
        self._chores += [chore for chore in chores if chore not in self._chores]

    async def turn(self) -> None:
        self.stirred.clear()
        try:
            await self._store_answers()
            more = await self._fill() or await self._do_chore()
        except Exception:
            if not self._calls:
                raise
            # Calls in flight are paid for. They are kept until the database is back.
            log.exception("the database is unavailable")
            await asyncio.sleep(1)
            return
        if not (more or self.over):
            try:
                await asyncio.wait_for(self.stirred.wait(), _LOOK_UP_SECONDS)
            except TimeoutError:
                if self._unannounced:  # A quick call's end is announced anyway; a slow one shows.
                    self._unannounced = False
                    await asyncio.to_thread(self._runtime.nudge, Service.STATUS)

    async def give_up(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        await self._store_answers()
        await self._proposer.release()

    async def _store_answers(self) -> None:
        for work in {work for work, _ in self._calls.values()}:
            done = [call for call, (of, _) in self._calls.items() if of is work and call.done()]
            if done:
                outcomes = {
                    self._calls[call][1]: Fault.WORKER_STOPPED
                    if call.cancelled()
                    else call.result()
                    for call in done
                }
                await asyncio.to_thread(work.finish, self._runtime, outcomes)
                for call in done:
                    del self._calls[call]

    async def _fill(self) -> bool:
        """Starts one set of runs. Says whether to start another at once."""
        if not self._expected:
            return False
        free = self._count - len(self._calls)
        if not free:
            await self._recruit()
            return False
        # The job that holds fewer slots goes first, and leaves the others their share.
        held, background = Counter(work for work, _ in self._calls.values()), jobs.in_background()
        rivals = [each for each in self._expected if each.job not in background] or self._expected
        work = min(rivals, key=lambda each: held[each])
        most = min(SET_SIZE, -(-free // len(rivals)))
        if work.job in background:  # It leaves half of the slots free for what may come.
            most = min(most, -(-self._count // 2) - held[work])
            if not most:
                return False
        started = await asyncio.to_thread(work.start, self._runtime, most)
        for call in started.results:
            task = asyncio.create_task(self._ask(call))
            task.add_done_callback(lambda _: self.stirred.set())
            self._calls[task] = (work, call.run_id)
            self._unannounced = True

        self._expected.remove(work)
        if len(started.keys) > len(started.results):
            await asyncio.to_thread(self._runtime.nudge, Service.STATUS)
        if started.keys or await self._held_up(work):
            self._expected.append(work)
        return bool(started.keys) or (bool(self._expected) and work not in self._expected)

    async def _do_chore(self) -> bool:
        """Does one step, if no call is under way. Says whether to go on at once."""
        if self._calls or not self._chores:
            return False
        chore = self._chores.pop(0)
        await asyncio.to_thread(priority.give_way)
        if await asyncio.to_thread(chore, self._runtime):
            self._chores.append(chore)
        return bool(self._chores)

    async def _held_up(self, work: Work) -> bool:
        """Whether runs are queued that only a passing lock has kept from starting."""
        if await asyncio.to_thread(self._proposer.resting):
            if self._probe is None or self._probe.done():
                self._probe = asyncio.create_task(self._recover())
                self._probe.add_done_callback(lambda _: self.stirred.set())
            return False
        return await asyncio.to_thread(self._any_queued, [work])

    async def _recover(self) -> None:
        if await self._proposer.recover():
            await asyncio.to_thread(self._runtime.nudge, Service.PROPOSAL)

    async def _recruit(self) -> None:
        """This worker took the nudge but cannot take all the work, so it passes the nudge on."""
        if time.monotonic() - self._recruited_at >= _RECRUIT_SECONDS:
            self._recruited_at = time.monotonic()
            if await asyncio.to_thread(self._any_queued, self._expected):
                await asyncio.to_thread(self._runtime.nudge, Service.PROPOSAL)
            else:
                self._expected.clear()

    def _any_queued(self, works: Sequence[Work]) -> bool:
        with self._runtime.db.read() as tx:
            return any(ledger.any_queued(tx, [work.job], work.only()) for work in works)

    async def _ask(self, call: Call) -> str | Fault:
        try:
            return await self._proposer.ask(call.request)
        except CallFailed as failure:
            facts = {"run_id": call.run_id, "fault": failure.fault, "status": failure.http_status}
            log.warning("a model call failed", extra=facts)
            with suppress(SQLAlchemyError):  # The fault itself is stored when the database is back.
                await asyncio.to_thread(self._proposer.note, call.run_id, failure)
            return failure.fault
        except Exception:
            log.exception("a model call failed", extra={"run_id": call.run_id})
            return Fault.INTERNAL_ERROR
