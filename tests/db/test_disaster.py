"""Back up under load, lose the database, and restore: from SQLite to PostgreSQL, and back."""

import json
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from teddy.contracts.values import FOREVER
from teddy.db.database import Database
from teddy.operations import profiles, status
from teddy.runs import changes
from teddy.runtime import Runtime
from teddy.settings import Settings
from tests.support.cluster import Cluster
from tests.support.lives import NO_LIMITS
from tests.support.servers import eventually
from tests.support.world import exchanges

# In one process, as under `teddy up`. Delivery has its own, so that it can be stopped.
WORKERS = """
from teddy.queues import Service
from teddy_cli.workers import run
run([Service.SCHEDULER, Service.PROPOSAL, Service.HEARTBEAT, Service.STATUS])
"""


class Installation(Cluster):
    def __init__(self, folder, url, model, receiver, **settings):
        folder.mkdir()
        super().__init__(
            folder, database_url=url, model_url=model.url, sweep_interval=1, **settings
        )
        self.receiver, self.said = receiver, []
        self.reader = Runtime(Settings(home=self.home), Database(url), nudge=None)

    def __exit__(self, *_):
        super().__exit__()
        self.reader.db.close()
        print(self.logs)

    def run(self):
        self.start("python", "-c", WORKERS)
        self.delivery, _ = self.serve("delivery", "web")

    def enrol(self, name):
        channel = self.receiver.channel | {"confirm": "ack"}
        dreaming = NO_LIMITS | {"channel": channel, "schedule": "0 0 1 1 *"}
        self.put(name, timezone="UTC", ambient={"min_interval": 0}, dreaming=dreaming)

    def say(self, name):
        self.said.append((name, exchanges(1, datetime.now(UTC))))
        self.post("/messages", {"messages": self.said[-1][1]}, name)

    def dream(self, name):
        return self.post("/runs", {"job": "dreaming"}, name)["run_id"]

    def await_reason(self, name, run_id, *reasons):
        eventually(lambda: self.get(f"/runs/{run_id}", name)["reason"] in reasons, what=reasons)

    def closed_runs(self):
        found = {}
        for name in profiles.names(self.reader):
            cursor = ""
            while cursor is not None:
                page = status.history(self.reader, name, cursor=cursor)
                found |= {item.run_id: item for item in page.items if item.closed_at}
                cursor = page.next
        return found

    def await_history(self):
        """Until all that has happened so far is projected."""
        began = datetime.now(UTC)

        def caught_up():
            with self.reader.db.read() as tx:
                return (changes.oldest(tx) or FOREVER) > began

        eventually(caught_up, what="the history")
        return self.closed_runs()


@contextmanager
def under_load(teddy, names):
    enough = threading.Event()

    def converse():
        for name in names * 500:
            if enough.wait(0.05):
                return
            teddy.say(name)
            teddy.dream(name)

    with ThreadPoolExecutor(1) as thread:
        load = thread.submit(converse)
        try:
            yield
        finally:
            enough.set()
        load.result()


def back_up_and_go_on(teddy, era, file):
    """Two messages leave after the backup: one that it holds as waiting, and one unwritten."""
    busy, waiting, unwritten = (
        [f"{era}-{n}" for n in range(5)],
        f"{era}-waiting",
        f"{era}-unwritten",
    )
    for name in (*busy, waiting, unwritten):
        teddy.enrol(name)
        teddy.say(name)
    with under_load(teddy, busy):
        eventually(lambda: set(busy) <= {each["profile"] for each in teddy.receiver.letters})
        teddy.delivery.send_signal(signal.SIGTERM)
        teddy.delivery.wait(120)
        handed_off = teddy.dream(waiting)
        teddy.await_reason(waiting, handed_off, "awaiting_send")
        before, said = teddy.await_history(), len(teddy.said)
        made = json.loads(teddy.teddy("backup", file, "--json").stdout)
        assert len(teddy.said) > said
        teddy.serve("delivery")
        teddy.await_reason(waiting, handed_off, "sent")
        teddy.await_reason(unwritten, teddy.dream(unwritten), "sent")
    return before, datetime.fromisoformat(made["made_at"]), teddy.await_history()


def restore_and_check(teddy, file, said, before, made_at, at_the_end):
    marked = json.loads(teddy.teddy("restore", file, "--json").stdout)["marked"]
    assert marked["handoffs_unknown"] >= 1
    teddy.teddy("validate")
    sent = len(teddy.receiver.letters)

    teddy.run()
    restored = {id: item for id, item in teddy.await_history().items() if item.closed_at < made_at}
    assert {"published", "sent"} <= {item.category for item in before.values()}
    assert before.items() <= restored.items() <= at_the_end.items()

    teddy.api.post("/v1/resume").raise_for_status()
    for name, messages in said:  # The agent's own store still has what Teddy lost.
        teddy.post("/messages", {"messages": messages}, name)
    for name in dict(said):
        quiet = ("no_new_sources", "delivery_confirmation_pending")
        teddy.await_reason(name, teddy.dream(name), *quiet)

    # Sending works, so the silence was a decision.
    teddy.enrol(control := f"control-{sent}")
    teddy.say(control)
    teddy.await_reason(control, teddy.dream(control), "sent")
    assert [letter["profile"] for letter in teddy.receiver.letters[sent:]] == [control]


@pytest.mark.slow
def test_restore_keeps_the_history_and_sends_nothing_again(
    tmp_path, postgres, redis, model, receiver
):
    file, database = tmp_path / "teddy.jsonl.gz", postgres.create()

    def installation(name, url=None, **settings):
        url = url or f"sqlite:///{tmp_path / name}.db"
        return Installation(tmp_path / name, url, model, receiver, **settings)

    with installation("laptop") as laptop:
        laptop.teddy("migrate")
        laptop.run()
        lost = back_up_and_go_on(laptop, "first", file)
    for each in tmp_path.glob("laptop.db*"):
        each.unlink()

    with installation("server", postgres.url(database), broker_url=redis.url) as server:
        restore_and_check(server, file, laptop.said, *lost)
        file.unlink()
        lost = back_up_and_go_on(server, "second", file)
    postgres.drop(database)

    with installation("again") as again:
        restore_and_check(again, file, server.said, *lost)
        again.teddy("validate")
    assert max(Counter(letter["run_id"] for letter in receiver.letters).values()) == 1
