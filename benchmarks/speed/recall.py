"""Recall and context over HTTP, in a small and a large profile; indexing; the web's memory.

Exchanges are drawn from the sentences of the made-up owners, so their words are as unevenly common
as real ones. Only the rate of indexing reads every text anew: the rest reuses the encoder's work.
"""

import random
import statistics
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import count

import psutil

from benchmarks.memory import owners
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage, on_sqlite, seconds_of
from teddy.conversations import sources
from teddy.conversations.rules.pairing import Exchange
from teddy.memory.index import indexing
from teddy.memory.tables import lore
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.settings import Settings

_DISTINCT = 400
_SESSION = 8
_ASKED = 100
_SOURCES_AN_ENTRY = 10
_SCENE_READS = {"recall": 10, "context": 15}
ROUTES = {"recall": "query", "context": "message"}


class Remembering:
    """The encoder, which reads each text once."""

    def __init__(self, encoder):
        self.tag, self.sense = encoder.tag, cache(encoder.sense)


def measure(servers: Servers, report: Report) -> None:
    encoder = encoders.for_memory(Settings(), fetch=True)
    remembering = Remembering(encoder)
    few, many = map(report.size, (2_000, 20_000))
    for database, staged in (("SQLite", on_sqlite()), ("PostgreSQL", servers.stage())):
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
            for route, small, large in zip(ROUTES, times[1::2], times[2::2], strict=True):
                report.at_most(f"{route}, in scene reads", large / times[0], _SCENE_READS[route])
                report.at_most(f"{route}, ten times the sources", large / small, 5)
            if database == "PostgreSQL":
                _in_turn(stage, report, remembering, psutil.Process(web.pid))


@cache
def exchanges() -> list[tuple[str, str]]:
    """About 150 characters from the owner, and 600 from the agent."""
    said = [turn.source for owner in owners.load("development") for turn in owner.turns]
    pick = random.Random(1).sample
    return [
        (" ".join(s.user for s in pick(said, 2)), " ".join(s.assistant for s in pick(said, 14)))
        for _ in range(_DISTINCT)
    ]


def _add(stage: Stage, name: str, size: int) -> list[tuple[str, str]]:
    """Sources over a year, which wait for the index."""
    texts, now = random.Random(name).choices(exchanges(), k=size), datetime.now(UTC)
    times = [now - timedelta(days=365) * (1 - n / size) for n in range(size)]
    with stage.runtime.db.write() as tx:
        profiles.create(tx, name)
        id = profiles.get(tx, name, lock=True).id
        dated = [(n // _SESSION, Exchange(times[n], *texts[n])) for n in range(size)]
        indexing.note_sources(tx, id, [mark.id for mark in sources.add(tx, id, dated, now)])
    return texts


def index(stage: Stage, encoder, most: int = 20) -> None:
    while indexing.step(stage.runtime.db, encoder, most):
        pass


def _rates(stage: Stage, database: str, encoder, turns: Iterator[int]) -> dict[str, float]:
    texts = _add(stage, f"backlog-{next(turns)}", 100)
    bare = seconds_of(lambda: [encoder.read(side) for sides in texts for side in sides])
    return {
        "the bare encoder, sources a second": len(texts) / bare,
        f"indexing on {database}": len(texts) / seconds_of(lambda: index(stage, encoder)),
    }


def add_entries(stage: Stage, name: str, count: int) -> list[str]:
    facts = [label.words for owner in owners.load("development") for label in owner.labels]
    noted = random.Random(name).choices(facts, k=count)
    with stage.runtime.db.write() as tx:
        id, now = profiles.get(tx, name, lock=True).id, tx.now()
        fixed = {"profile_id": id, "source_ids": "[]", "times_noted": 1, "gist": ""}
        rows = [fixed | {"text": text, "first_at": now, "last_at": now} for text in noted]
        indexing.note_entries(tx, dict.fromkeys(tx.add_all(lore, rows), id))
    return noted


def _fill(stage: Stage, name: str, size: int, encoder) -> float:
    """Says how many MB this process holds after indexing, beyond what it held before."""
    _add(stage, name, size)
    facts = add_entries(stage, name, size // _SOURCES_AN_ENTRY + 1)
    for text in (*facts, *(side for sides in exchanges() for side in sides)):
        encoder.sense(text)
    before = psutil.Process().memory_info().rss
    index(stage, encoder, 100)
    return (psutil.Process().memory_info().rss - before) / 1e6


def _times(stage: Stage, few: int, many: int) -> dict[str, float]:
    times = {"a scene, p95, ms": p95(lambda _: stage.cluster.get("/scene", f"p{many}"))}
    for route in ROUTES:
        for size in (few, many):
            times[f"{route}, {size:,} sources, p95, ms"] = p95(asking(stage, route, f"p{size}"))
    return times


def p95(request: Callable[[str], object]) -> float:
    """In milliseconds, over the owners' later messages."""
    asked = [message for owner in owners.load("development") for message, _ in owner.messages]
    request(asked[0])
    times = [seconds_of(partial(request, each)) for each in asked[:_ASKED]]
    return 1_000 * statistics.quantiles(times, n=20)[-1]


def asking(stage: Stage, route: str, name: str) -> Callable[[str], object]:
    address, post = f"/v1/profiles/{name}/{route}", stage.cluster.api.post
    return lambda text: post(address, json={ROUTES[route]: text}).raise_for_status()


def _in_turn(stage: Stage, report: Report, encoder, web: psutil.Process) -> None:
    names = [f"owner-{n}" for n in range(report.size(2_000))]
    queries = [_add(stage, name, 3)[0][0][:60] for name in names]
    index(stage, encoder, 100)
    held = []
    for name, query in zip(names, queries, strict=True):
        asking(stage, "recall", name)(query)
        held.append(web.memory_info().rss / 1e6)
    report.say(f"the web service after {len(names) // 10:,} profiles, MB", held[len(names) // 10])
    report.say(f"after {len(names):,}", held[-1])
    report.at_most("MB more for ten times the profiles", held[-1] - held[len(names) // 10], 10)
