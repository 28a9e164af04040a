"""All of Teddy in the test's own process: the real store and services, on a clock that is set."""

import itertools
from collections import deque
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select

from teddy.contracts.messages import Message
from teddy.contracts.runs import Job
from teddy.contracts.values import parse_duration
from teddy.db.database import Database
from teddy.operations import messages, profiles, runs, scenes
from teddy.queues import Service
from teddy.runs.tables import executions
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy.workers.tasks import sweep_once
from teddy_cli.workers import duty

NO_SLOTS = "0 0 29 2 *"
"""A schedule for leap days alone, so that Dreaming runs only when a test asks."""

ROUTE = "telegram:123"
_ids = itertools.count(1)


class Clock:
    """Starts at noon UTC tomorrow, and moves only when told to."""

    def __init__(self):
        self.now = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
        self.now += timedelta(days=1)

    def __call__(self):
        return self.now

    def advance(self, duration):
        self.now += parse_duration(duration)

    def advance_to(self, time_of_day, zone="UTC"):
        """To the next time that a clock in the zone shows this, such as `17:15:10`."""
        local = self.now.astimezone(ZoneInfo(zone))
        then = datetime.fromisoformat(f"{local.date()}T{time_of_day}").replace(tzinfo=local.tzinfo)
        self.now = (then if then > local else then + timedelta(days=1)).astimezone(UTC)


def message(role, text, at, *, session="chat", route=ROUTE, **fields):
    """As the API takes it."""
    fixed = {"session": session, "route": route, "role": role, "text": text, "at": at.isoformat()}
    return {"id": f"m{next(_ids)}", **fixed, **fields}


def exchanges(
    count, at, *, user="The radio still hums.", assistant="Check the capacitor.", **fields
):
    pair = (("user", user), ("assistant", assistant))
    return [message(role, text, at, **fields) for _ in range(count) for role, text in pair]


class World:
    """Nudges wait in `nudges` until `settle` delivers them, so a test can lose or double them."""

    def __init__(self, home, database_url, model, receiver):
        self.model, self.receiver = model, receiver
        self.clock = Clock()
        self.db = Database(database_url, self.clock)
        self.nudges = deque()
        self._settings = {"home": home, "database_url": database_url, "model_url": model.url}
        self.restart(admin_token="admin-token", memory_reader="off")

    def restart(self, **settings):
        """As if every service had started anew, with these settings changed."""
        self._settings |= settings
        self.runtime = Runtime(Settings(**self._settings), self.db, self._nudge)

    @property
    def now(self):
        return self.clock.now

    def configure(self, profile="default", **changes):
        return profiles.put(self.runtime, profile, changes)

    def enable_dreaming(self, profile="default", timezone="UTC", **dreaming):
        dreaming = {"channel": self.receiver.channel, "jitter": 0} | dreaming
        return self.configure(profile, timezone=timezone, dreaming=dreaming)

    def post(self, *posted, profile="default"):
        return messages.post(self.runtime, profile, [Message(**each) for each in posted])

    def talk(self, count=1, profile="default", **fields):
        return self.post(*exchanges(count, self.now, **fields), profile=profile)

    def mirror(self, letter, role="delivery", at=None, **fields):
        """Posts the mirror of a letter that the receiver got."""
        fields = {"session": letter["session"], "route": letter["route"]} | fields
        mirrored = message(role, letter["text"], at or self.now, **fields)
        return self.post(mirrored, profile=letter["profile"])

    def settle(self, without=()):
        """Delivers nudges until there are none. Those to the services in `without` are lost."""
        for _ in range(10_000):
            if not self.nudges:
                return
            service, run_ids = self.nudges.popleft()
            if service not in without:
                duty(service).nudge(self.runtime, run_ids)
        raise AssertionError("the services keep nudging each other")

    def sweep(self, *services):
        """Only these services' sweeps; or with none named, all, and whatever follows from them."""
        for service in services or Service:
            sweep_once(duty(service), self.runtime)
        if not services:
            self.settle()

    def dream(self, profile="default", without=()):
        """Runs Dreaming by hand, and says what became of it."""
        run_id = runs.run(self.runtime, profile, Job.DREAMING)
        self.settle(without)
        return self.item(run_id)

    def scene(self, profile="default"):
        return scenes.scene(self.runtime, profile)

    def item(self, run_id):
        return runs.item(self.runtime, None, run_id)

    def items(self, job):
        """Oldest first."""
        rows = self.rows(executions, executions.c.job == job)
        return [
            self.item(row.id)
            for row in sorted(rows, key=lambda row: (row.queued_at, row.slot or 0))
        ]

    def rows(self, table, *where):
        with self.db.read() as tx:
            return tx.execute(select(table).where(*where).order_by(*table.primary_key)).all()

    def execute(self, statement):
        """For damaging the store."""
        with self.db.write() as tx:
            tx.execute(statement)

    def _nudge(self, service, run_ids=(), /):
        self.nudges.append((service, list(run_ids)))
