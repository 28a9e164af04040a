"""A real delivery worker is killed around a send, while every message on Redis comes twice."""

import signal
import threading
from contextlib import closing

from teddy.db.database import Database
from teddy.profiles import profiles
from tests.support.servers import eventually
from tests.support.stand_ins import Reply
from tests.support.world import NO_SLOTS

AWAITED = "delivery_confirmation_pending"


def test_killed_before_during_and_after_the_send(cluster, database_url, receiver, doubled):
    cluster.configure(database_url=database_url, send_timeout=90)
    worker, *_ = cluster.serve("delivery", "scheduler", "proposal", "web")
    dreaming = {"channel": receiver.channel, "quiet_hours": None, "idle_for": 0}
    answer = threading.Event()
    receiver.respond = lambda _: answer.wait(90) and Reply()

    def dream(profile):
        answer.clear()
        cluster.put(profile, timezone="UTC", dreaming=dreaming | {"schedule": NO_SLOTS})
        cluster.talk(1, profile)
        return cluster.post("/runs", {"job": "dreaming"}, profile)["run_id"]

    def reason(profile):
        return cluster.get(f"/runs/{runs[profile]}", profile)["reason"]

    def await_letter(profile):
        eventually(lambda: any(each["profile"] == profile for each in receiver.letters))

    def replace(worker):
        worker.kill()
        worker.wait()
        return cluster.serve("delivery")[0]

    eventually(lambda: cluster.consumers("teddy.delivery"), what="the delivery worker")
    with closing(Database(database_url)) as db:
        with db.write():  # So that it does not stop while it holds SQLite's one lock.
            worker.send_signal(signal.SIGSTOP)
        runs = {"before": dream("before")}
        eventually(lambda: reason("before") == "awaiting_send", what="the handoff")
        answer.set()
        worker = replace(worker)
        eventually(lambda: cluster.logs.count("send attempted") == 1, what="the first send")

        runs["during"] = dream("during")
        await_letter("during")
        worker = replace(worker)

        runs["after"] = dream("after")
        await_letter("after")
        with db.write() as tx:  # The worker gets its answer, and cannot record it.
            profiles.get(tx, "after", lock=True)
            answer.set()
            eventually(lambda: cluster.logs.count("send attempted") == 2, what="the answer")
            replace(worker)

    # The last worker has been through all that is due once it has sent a later message.
    runs["later"] = dream("later")
    answer.set()
    await_letter("later")
    assert [each["run_id"] for each in receiver.letters] == list(runs.values())
    assert {reason(profile) for profile in runs} == {AWAITED}
    assert doubled["teddy.delivery"]

    for letter in receiver.letters:
        cluster.mirror(letter)
    eventually(lambda: {reason(profile) for profile in runs} == {"delivered"}, what="the mirrors")
    assert len(receiver.letters) == len(runs)
