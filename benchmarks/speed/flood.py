"""A neighbour's post, while one token posts without pause from 48 clients."""

import asyncio
import itertools
import json
import multiprocessing
import statistics
import tempfile
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, seconds_of
from tests.support.cluster import Cluster
from tests.support.world import exchanges

_CLIENTS = 48
_SECONDS = 15
_PAUSE = 0.15


def measure(servers: Servers, report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        web = psutil.Process(cluster.up().pid)
        cluster.put("neighbour")
        cluster.talk(profile="neighbour")
        cluster.await_scene("neighbour")
        before = web.memory_info().rss
        for size in (1, 100):
            quiet, flooded = report.medians(partial(_sample, cluster, size)).values()
            report.at_most(
                f"flooded with {size} exchanges a post, against quiet", flooded / quiet, 3
            )
        report.at_most(
            "the web service's growth, MB", (web.memory_info().rss - before) / 2**20, 100
        )


def _sample(cluster: Cluster, size: int) -> dict[str, float]:
    cluster.put(rude := f"rude-{time.monotonic_ns()}")
    token = cluster.post("/tokens", {"scopes": ["ingest"]}, rude)["token"]
    quiet = _neighbours_time(cluster, 3)
    flood = multiprocessing.Process(
        target=_flood, args=[cluster.api.base_url.port, rude, token, size]
    )
    flood.start()
    flooded = _neighbours_time(cluster, _SECONDS - 1)
    flood.join()
    cluster.api.delete(f"/v1/profiles/{rude}").raise_for_status()
    return {"quiet, ms": quiet, "flooded, ms": flooded}


def _neighbours_time(cluster: Cluster, seconds: float) -> float:
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(_PAUSE)
        times.append(seconds_of(partial(cluster.talk, profile="neighbour")))
    return 1_000 * statistics.median(times)


def _flood(port: int, profile: str, token: str, size: int) -> None:
    """On bare sockets, so that the clients take little of the cores that they share with Teddy."""
    end, sessions = time.monotonic() + _SECONDS, itertools.count()
    body = json.dumps({"messages": exchanges(size, datetime.now(UTC), session="SESSION#")}).encode()
    head = (
        f"POST /v1/profiles/{profile}/messages HTTP/1.1\r\nHost: teddy\r\n"
        f"Authorization: Bearer {token}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.monotonic() < end:
            writer.write(head + body.replace(b"SESSION#", b"%08d" % next(sessions)))
            answer = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(answer.partition(b"content-length: ")[2].split()[0]))
        writer.close()

    async def all_clients() -> None:
        await asyncio.gather(*(client() for _ in range(_CLIENTS)))

    asyncio.run(all_clients())
