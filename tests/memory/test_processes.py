"""Memory in real processes: an import, and a kill in the middle of a backlog."""

import json
from datetime import UTC, datetime, timedelta

import psutil
from sqlalchemy import func, select, update

from teddy.db.database import Database
from teddy.memory.reading.tables import readings, unread
from teddy.runs.tables import LIVE, executions
from tests.support.servers import eventually
from tests.support.world import exchanges

FACTS = ["My daughter is called Wren.", "I am allergic to penicillin.", "I work as a welder."]


def history(tasks):
    """The facts lie far apart among the tasks."""
    start, messages = datetime.now(UTC) - timedelta(days=300), []
    for number in range(tasks):
        fact = FACTS[number * len(FACTS) // tasks] if number % (tasks // len(FACTS)) == 0 else None
        said, at = fact or f"Convert {number} miles to kilometres.", start + timedelta(hours=number)
        messages += exchanges(1, at, user=said, session=f"s{number // 5}")
    return messages


def test_an_import_with_no_service_running_ends_with_what_was_learned(embedded, tmp_path):
    file = tmp_path / "messages.jsonl"
    file.write_text("".join(json.dumps(each) + "\n" for each in history(150)))
    said = embedded.teddy("import", file).stdout
    assert "Learned 3 facts and 0 events." in said
    assert all(fact in said for fact in FACTS)
    again = json.loads(embedded.teddy("import", file, "--json").stdout)
    assert again["learned"] == {"facts": 0, "events": 0, "unread": 0, "set_aside": 0}


def test_a_kill_in_a_backlog_neither_skips_nor_doubles_a_source(cluster, postgresql_url):
    db = Database(postgresql_url)

    def count(query):
        with db.read() as tx:
            return tx.execute(query).scalar()

    cluster.configure(ambient_proposer="embedded")
    *workers, _, _ = cluster.serve("proposal", "heartbeat", "scheduler", "web")
    posted = history(900)
    for start in range(0, len(posted), 600):
        cluster.post("/messages", {"messages": posted[start : start + 600]})
    read = select(func.sum(readings.c.source_count)).where(readings.c.reason == "sources_read")
    eventually(lambda: count(read), what="a first reading")
    for worker in workers:
        psutil.Process(worker.pid).kill()
        worker.wait()
    assert count(select(func.count()).select_from(unread))
    with db.write() as tx:  # Spares the test the wait for the lost run's deadline.
        tx.execute(update(executions).where(LIVE).values(deadline=tx.now()))

    cluster.serve("proposal", "heartbeat")
    eventually(lambda: cluster.get("/status")["memory"]["unread"] == 0, 180, "the rest")
    entries = cluster.get("/lore")["items"]
    assert {each["text"]: each["times_noted"] for each in entries} == dict.fromkeys(FACTS, 1)
    assert (count(read), cluster.get("/status")["memory"]["set_aside"]) == (900, 0)
    db.close()
