"""Sending handoffs at most once, many at a time, so that a slow receiver delays no other.

The task that finds the sender idle works until nothing is due or in flight. A nudge that comes
meanwhile only tells that task to look again.
"""

import asyncio
import threading
from collections.abc import Mapping

from teddy.contracts.receipts import Receipt
from teddy.db.planner_stats import StatsRefresher
from teddy.db.sets import SET_SIZE, in_one_set
from teddy.dreaming import outbox
from teddy.dreaming.outbox import Sending
from teddy.dreaming.reconciliation import hold
from teddy.dreaming.rules.sending import Attempt
from teddy.dreaming.tables import handoffs
from teddy.logs import log
from teddy.queues import Service
from teddy.runtime import Runtime
from teddy_delivery import channels

_MOST_IN_FLIGHT = 400
_LOOK_UP_SECONDS = 0.1


class Sender:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._wanted = threading.Event()
        self._working = threading.Lock()
        self._stats = StatsRefresher(runtime.db, handoffs)
        self._more = False

    def send_due(self) -> None:
        self._wanted.set()
        while self._should_look() and self._working.acquire(blocking=False):
            try:
                asyncio.run(self._work())
            finally:
                self._working.release()

    def _should_look(self) -> bool:
        return self._wanted.is_set() and not self._runtime.stopping.is_set()

    async def _work(self) -> None:
        in_flight: set[asyncio.Task[tuple[Receipt, Attempt]]] = set()
        while in_flight or self._should_look():
            done = {task for task in in_flight if task.done()}
            try:
                if done:
                    await asyncio.to_thread(self._record, dict(task.result() for task in done))
                    in_flight -= done
                if self._should_look() and len(in_flight) + SET_SIZE <= _MOST_IN_FLIGHT:
                    sendings = await asyncio.to_thread(self._commit_one_set)
                    in_flight |= {asyncio.create_task(self._attempt(each)) for each in sendings}
                elif in_flight:
                    await asyncio.wait(
                        in_flight, timeout=_LOOK_UP_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
            except Exception:
                # What went unrecorded stays `sending`: it awaits its mirror, and is not sent again.
                in_flight -= done
                if not in_flight:
                    raise
                log.exception("the database is unavailable")

    def _commit_one_set(self) -> list[Sending]:
        # Before the commit, since nothing may fail between that and the sends.
        self._stats.note_set(full=self._more)
        self._wanted.clear()
        worked = in_one_set(self._runtime.db, outbox.pick, outbox.commit_to_sending, hold)
        self._more = len(worked.keys) == SET_SIZE
        if self._more:
            self._wanted.set()
        if len(worked.keys) > len(worked.results):
            self._runtime.nudge(Service.STATUS)
        return worked.results

    async def _attempt(self, sending: Sending) -> tuple[Receipt, Attempt]:
        run_id, timeout = sending.receipt.run_id, self._runtime.settings.send_timeout
        try:
            attempt = await channels.send(sending.channel, sending.letter, timeout.total_seconds())
        except Exception:
            log.exception("a channel failed", extra={"run_id": run_id})
            attempt = Attempt.UNKNOWN
        log.info("send attempted", extra={"run_id": run_id, "outcome": attempt.name.lower()})
        return sending.receipt, attempt

    def _record(self, attempts: Mapping[Receipt, Attempt]) -> None:
        with self._runtime.db.write() as tx:
            outbox.record(tx, attempts)
        self._runtime.nudge(Service.STATUS)
