"""Recall and context over HTTP, in a small and a large profile; indexing; the web's memory.

Exchanges are drawn from the sentences of the made-up owners, so their words are as unevenly common
as real ones. Only the rate of indexing reads every text anew: the rest reuses the encoder's work.
"""

import random
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import count
from pathlib import Path

import psutil

from benchmarks.memory import owners
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage, seconds_of
from teddy import schema
from teddy.conversations import sources
from teddy.conversations.rules.pairing import Exchange
from teddy.memory.index import indexing
from teddy.memory.tables import lore
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.runtime import Runtime
from teddy.settings import Settings
from tests.support.cluster import Cluster

_DISTINCT = 400
_SESSION = 8
_SOURCES_AN_ENTRY = 10
_SCENE_READS = {"recall": 10, "context": 15}
_ROUTES = {"recall": "query", "context": "message"}


class Remembering:
    """The encoder, which reads each text once."""

    def __init__(self, encoder):
        self.tag, self.sense = encoder.tag, cache(encoder.sense)


def measure(servers: Servers, report: Report) -> None:
    encoder = encoders.for_memory(Settings(), fetch=True)
    remembering = Remembering(encoder)
    few, many = map(report.size, (2_000, 20_000))
    for database, staged in (("SQLite", _on_sqlite()), ("PostgreSQL", servers.stage())):
        with staged as stage:
            bare, indexed = report.medians(
                partial(_rates, stage, database, encoder, count())
            ).values()
            report.at_least("indexing against the bare encoder", indexed / bare, 0.7)
            held = [_fill(stage, f"p{size}", size, remembering) for size in (few, many)]
            report.at_most("MB more for indexing ten times as much", held[1] - held[0], 20)
            if database == "PostgreSQL":
                stage.settle()
            (web,) = stage.cluster.serve("web")
            times = list(report.medians(partial(_times, stage, few, many)).values())
            for route, small, large in zip(_ROUTES, times[1::2], times[2::2], strict=True):
                report.at_most(f"{route}, in scene reads", large / times[0], _SCENE_READS[route])
                report.at_most(f"{route}, ten times the sources", large / small, 5)
            if database == "PostgreSQL":
                _in_turn(stage, report, remembering, psutil.Process(web.pid))


@contextmanager
def _on_sqlite() -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        runtime = Runtime.of(Settings(home=cluster.home))
        schema.migrate(runtime.db)
        yield Stage(runtime, cluster, str(runtime.db.engine.url))
        runtime.db.close()


@cache
def _exchanges() -> list[tuple[str, str]]:
    """About 150 characters from the owner, and 600 from the agent."""
    said = [turn.source for owner in owners.load("development") for turn in owner.turns]
    pick = random.Random(1).sample
    return [
        (" ".join(s.user for s in pick(said, 2)), " ".join(s.assistant for s in pick(said, 14)))
        for _ in range(_DISTINCT)
    ]


def _add(stage: Stage, name: str, size: int) -> list[tuple[str, str]]:
    """Sources over a year, which wait for the index."""
    texts, now = random.Random(name).choices(_exchanges(), k=size), datetime.now(UTC)
    times = [now - timedelta(days=365) * (1 - n / size) for n in range(size)]
    with stage.runtime.db.write() as tx:
        profiles.create(tx, name)
        id = profiles.get(tx, name, lock=True).id
        exchanges = [(n // _SESSION, Exchange(times[n], *texts[n])) for n in range(size)]
        indexing.note_sources(tx, id, [mark.id for mark in sources.add(tx, id, exchanges, now)])
    return texts


def _index(stage: Stage, encoder, most: int = 20) -> None:
    while indexing.step(stage.runtime.db, encoder, most):
        pass


def _rates(stage: Stage, database: str, encoder, turns: Iterator[int]) -> dict[str, float]:
    texts = _add(stage, f"backlog-{next(turns)}", 100)
    bare = seconds_of(lambda: [encoder.read(side) for sides in texts for side in sides])
    return {
        "the bare encoder, sources a second": len(texts) / bare,
        f"indexing on {database}": len(texts) / seconds_of(lambda: _index(stage, encoder)),
    }


def _fill(stage: Stage, name: str, size: int, encoder) -> float:
    """Says how many MB this process holds after indexing, beyond what it held before."""
    _add(stage, name, size)
    facts = [label.words for owner in owners.load("development") for label in owner.labels]
    noted = random.Random(name).choices(facts, k=size // _SOURCES_AN_ENTRY + 1)
    with stage.runtime.db.write() as tx:
        id, now = profiles.get(tx, name, lock=True).id, tx.now()
        fixed = {"profile_id": id, "source_ids": "[]", "times_noted": 1, "gist": ""}
        rows = [fixed | {"text": text, "first_at": now, "last_at": now} for text in noted]
        added = tx.scalars(lore.insert().returning(lore.c.id), rows)
        indexing.note_entries(tx, dict.fromkeys(added, id))
    for text in (*facts, *(side for sides in _exchanges() for side in sides)):
        encoder.sense(text)
    before = psutil.Process().memory_info().rss
    _index(stage, encoder, 100)
    return (psutil.Process().memory_info().rss - before) / 1e6


def _times(stage: Stage, few: int, many: int) -> dict[str, float]:
    asked = [message for owner in owners.load("development") for message, _ in owner.messages]

    def p95(request) -> float:
        request(asked[0])
        times = [seconds_of(partial(request, each)) for each in asked]
        return 1_000 * statistics.quantiles(times, n=20)[-1]

    times = {"a scene, p95, ms": p95(lambda _: stage.cluster.get("/scene", f"p{many}"))}
    for route in _ROUTES:
        for size in (few, many):
            times[f"{route}, {size:,} sources, p95, ms"] = p95(
                partial(_ask, stage, route, f"p{size}")
            )
    return times


def _ask(stage: Stage, route: str, name: str, text: str) -> None:
    address = f"/v1/profiles/{name}/{route}"
    stage.cluster.api.post(address, json={_ROUTES[route]: text}).raise_for_status()


def _in_turn(stage: Stage, report: Report, encoder, web: psutil.Process) -> None:
    names = [f"owner-{n}" for n in range(report.size(2_000))]
    queries = [_add(stage, name, 3)[0][0][:60] for name in names]
    _index(stage, encoder, 100)
    held = []
    for name, query in zip(names, queries, strict=True):
        _ask(stage, "recall", name, query)
        held.append(web.memory_info().rss / 1e6)
    report.say(f"the web service after {len(names) // 10:,} profiles, MB", held[len(names) // 10])
    report.say(f"after {len(names):,}", held[-1])
    report.at_most("MB more for ten times the profiles", held[-1] - held[len(names) // 10], 10)
