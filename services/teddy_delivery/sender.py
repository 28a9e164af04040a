"""Sending handoffs at most once, many at a time, so that a slow receiver delays no other.

The task that finds the sender idle works until nothing is due or in flight. A nudge that comes
meanwhile only tells that task to look again.
"""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from teddy.contracts.channels import Channel
from teddy.contracts.outbox import Attempt
from teddy.contracts.receipts import Receipt
from teddy.db.database import Transaction
from teddy.db.planner_stats import StatsRefresher
from teddy.db.sets import SET_SIZE, in_one_set, in_sets
from teddy.dreaming import send_attempts
from teddy.dreaming.confirm_delivery import hold
from teddy.dreaming.send_attempts import Sending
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
        self._look_again_at: float | None = None
        """When the messages are due that found no room on their channel."""
        self._unrecorded: dict[Receipt, Attempt] = {}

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
        in_flight: dict[asyncio.Task[tuple[Receipt, Attempt]], str] = {}
        while in_flight or self._should_look() or self._look_again_at:
            for task in [task for task in in_flight if task.done()]:
                del in_flight[task]
                self._unrecorded.update([task.result()])
            if self._look_again_at and time.monotonic() >= self._look_again_at:
                self._look_again_at = None
                self._wanted.set()
            try:
                await self._turn(in_flight)
            except Exception:
                if not in_flight:
                    raise
                log.exception("the database is unavailable")
                await asyncio.sleep(1)
        await self._record()

    async def _turn(self, in_flight: dict[asyncio.Task[tuple[Receipt, Attempt]], str]) -> None:
        await self._record()
        if self._should_look() and len(in_flight) + SET_SIZE <= _MOST_IN_FLIGHT:
            for each in await asyncio.to_thread(self._commit_one_set, Counter(in_flight.values())):
                in_flight[asyncio.create_task(self._attempt(each))] = each.channel.kind
        elif in_flight:
            await asyncio.wait(
                in_flight, timeout=_LOOK_UP_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        elif self._look_again_at:
            await asyncio.sleep(_LOOK_UP_SECONDS)

    def _commit_one_set(self, busy: Counter[str]) -> list[Sending]:
        def has_room(channel: Channel) -> bool:
            busy[channel.kind] += 1
            if busy[channel.kind] <= channels.most_at_once(channel):
                return True
            self._look_again_at = (
                time.monotonic() + 1.1 * send_attempts.WAIT_FOR_ROOM.total_seconds()
            )
            return False

        # Before the commit, since nothing may fail between that and the sends.
        self._stats.note_set(full=self._more)
        self._wanted.clear()
        commit = partial(send_attempts.commit_to_sending, has_room=has_room)
        worked = in_one_set(self._runtime.db, send_attempts.pick, commit, hold)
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

    async def _record(self) -> None:
        """What cannot be written now is kept for the next time."""
        if self._unrecorded:
            await asyncio.to_thread(self._write, dict(self._unrecorded))
            self._unrecorded.clear()

    def _write(self, attempts: Mapping[Receipt, Attempt]) -> None:
        def record(tx: Transaction, run_ids: Sequence[str]) -> list[None]:
            send_attempts.record(
                tx, {each: attempts[each] for each in attempts if each.run_id in run_ids}
            )
            return []

        # One that can never be written stays `sending`, and so is not sent again.
        in_sets(
            self._runtime.db, sorted({each.run_id for each in attempts}), record, lambda *_: None
        )
        self._runtime.nudge(Service.STATUS)
