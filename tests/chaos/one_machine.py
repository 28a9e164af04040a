"""`teddy up` on SQLite and a folder, as most owners run it, with a clock and a disk of its own.

`stepping` sets the clock of Teddy's processes alone. The disk is full for them in that they may
write no byte to any file, by a resource limit.
"""

import resource
import signal
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import psutil
from sqlalchemy import func, select

from teddy.db.database import Database
from teddy.queues import Service
from teddy.runs import last_active
from teddy.runs.tables import executions
from tests.chaos.faults import OF_THE_WITNESSES, Fault
from tests.chaos.rig import SETTINGS, reserve
from tests.chaos.witnesses import MoodyModel, MoodyReceiver
from tests.support.cluster import Cluster
from tests.support.servers import eventually

_STEP = timedelta(hours=1)


class OneMachine:
    starts_refused = 0

    def __init__(self, stack, folder):
        self.model, self.receiver = MoodyModel(), MoodyReceiver()
        for server in (self.model, self.receiver):
            reserve(stack, server.port)
            stack.enter_context(server)
        self.cluster = Cluster(folder, model_url=self.model.url, model_concurrency=8, **SETTINGS)
        stack.enter_context(self.cluster)
        reserve(stack, self.cluster.api.base_url.port)
        self._clock_file, self.ahead = folder / "clock", timedelta()
        self.step_clock(timedelta())
        self.cluster.environment |= {
            "PYTHONPATH": str(Path(__file__).with_name("stepping")),
            "CLOCK_FILE": str(self._clock_file),
        }
        self.up = self.cluster.up()
        self.db = Database(f"sqlite:///{self.cluster.home}/teddy.db", self.now)
        stack.callback(self.db.close)
        self.await_recovery()

    def now(self):
        return datetime.now(UTC) + self.ahead

    def step_clock(self, by):
        self.ahead += by
        draft = self._clock_file.with_suffix(".new")
        draft.write_text(f"{self.ahead.total_seconds():+.0f}")
        draft.replace(self._clock_file)

    def processes(self):
        whole = psutil.Process(self.up.pid)
        return [whole, *whole.children()]

    def runs(self):
        with self.db.read() as tx:
            return tx.execute(select(func.count()).select_from(executions)).scalar()

    def await_recovery(self):
        began, since = time.monotonic(), self.now()

        def all_work():
            assert self.up.poll() is None, "`teddy up` ended by itself"
            with self.db.read() as tx:
                swept = {
                    name for name, at in last_active.latest(tx).items() if since < at <= self.now()
                }
            return swept >= set(Service) and self.cluster.api.get("/readyz").is_success

        eventually(all_work, 240, "every service's sweep", tolerating=httpx2.TransportError)
        return time.monotonic() - began

    def calm_down(self):
        """A wait that began under the fast clock ends by that clock, so the run ends under it."""
        self.step_clock(_STEP)


@contextmanager
def _restarted(rig, *_):
    for process in rig.processes():
        process.kill()
    rig.up.wait()
    yield
    rig.up = rig.cluster.up()


@contextmanager
def _worker_killed(rig, _, chance):
    chance.choice(rig.processes()[1:]).kill()
    yield


@contextmanager
def _frozen(rig, _, chance):
    process = chance.choice(rig.processes())
    process.send_signal(signal.SIGSTOP)
    yield
    process.send_signal(signal.SIGCONT)


@contextmanager
def _disk_full(rig, *_):
    def allow(size):
        for process in rig.processes():
            with suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    allow(0)
    yield
    allow(resource.RLIM_INFINITY)


@contextmanager
def _clock_fast(rig, *_):
    rig.step_clock(_STEP)
    yield
    rig.step_clock(-_STEP)


FAULTS = [
    Fault("machine", "loses power", _restarted),
    Fault("machine", "kills a worker", _worker_killed),
    Fault("machine", "freezes a process", _frozen),
    Fault("machine", "has a full disk", _disk_full),
    Fault("clock", "runs an hour fast and is put back", _clock_fast),
    *OF_THE_WITNESSES,
]
