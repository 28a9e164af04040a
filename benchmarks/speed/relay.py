"""What the relay adds before the first token, and 200 streams at once."""

import asyncio
import statistics
import time
from collections.abc import Iterator

import httpx2
import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, seconds_of, until
from teddy.contracts.memory import NewEntry
from teddy.operations import field_book
from tests.support.chat_provider import Provider, events_of, streamed

_HERE = "/v1/profiles/default"
_TURNS, _WORDS, _WORD_SECONDS = 200, 100, 0.1


def measure(servers: Servers, report: Report) -> None:
    with Provider() as provider, servers.stage(chat_url=provider.url) as stage:
        stage.populate(2)
        for number in range(100):
            field_book.add(stage.runtime, "default", NewEntry(text=f"I own radio number {number}."))
        (web,) = stage.cluster.serve("web")
        api = stage.cluster.api
        figures = report.medians(lambda: _first_token(api, provider))
        added = figures["first token through Teddy, p95 ms"] - figures["first token direct, p95 ms"]
        report.at_most(
            "time added, in context calls", added / figures["a context call, p95 ms"], 1.5
        )

        count, before = report.size(200), stage.sql("SELECT count(*) FROM sources")
        provider.respond = lambda _: streamed(_slowly())
        for label, value in asyncio.run(_crowd(api, count, psutil.Process(web.pid))).items():
            report.say(label, value)
        until(lambda: stage.sql("SELECT count(*) FROM sources") == before + count, seconds=60)
        told = sum("radio number" in str(each) for each in provider.chats[-count:])
        report.say("of them, with their context", told)


def _body() -> dict:
    text = f"Which of my radios hums? ({time.perf_counter_ns()})"
    return {"stream": True, "messages": [{"role": "user", "content": text}]}


def _first_token(api: httpx2.Client, provider: Provider) -> dict[str, float]:
    def first_token(url: str) -> float:
        began = time.perf_counter()
        with api.stream("POST", f"{url}/chat/completions", json=_body()) as reply:
            return [time.perf_counter() - began for _ in reply.raise_for_status().iter_bytes()][0]  # noqa: RUF015

    def context() -> None:
        api.post(f"{_HERE}/context", json={"message": _body()["messages"][0]["content"]})

    samples = []
    for _ in range(_TURNS):
        samples.append(
            (seconds_of(context), first_token(provider.url), first_token(f"{_HERE}/openai"))
        )
        time.sleep(0.05)  # The turn is recorded meanwhile.
    labels = ("a context call", "first token direct", "first token through Teddy")
    return {
        f"{label}, p95 ms": 1_000 * statistics.quantiles(each, n=20)[-1]
        for label, each in zip(labels, zip(*samples, strict=True), strict=True)
    }


def _slowly() -> Iterator[bytes]:
    for each in events_of(" ".join(["word"] * _WORDS)):
        yield each
        time.sleep(_WORD_SECONDS)


async def _crowd(api: httpx2.Client, count: int, web: psutil.Process) -> dict[str, float]:
    gaps, firsts, pages, memory = [], [], [], [web.memory_info().rss]
    options = {"base_url": api.base_url, "headers": api.headers, "timeout": 60, "trust_env": False}
    async with httpx2.AsyncClient(**options, limits=httpx2.Limits(max_connections=None)) as client:

        async def stream() -> None:
            times, whole = [time.perf_counter()], b""
            async with client.stream(
                "POST", f"{_HERE}/openai/chat/completions", json=_body()
            ) as reply:
                async for chunk in reply.aiter_bytes():
                    times.append(time.perf_counter())
                    whole += chunk
            assert whole.count(b"word") == _WORDS, "a stream failed"
            firsts.append(times[1] - times[0])
            gaps.extend(map(float.__sub__, times[2:], times[1:]))

        streams = asyncio.gather(*(stream() for _ in range(count)))
        while not streams.done():
            pages.append(
                await asyncio.to_thread(
                    seconds_of, lambda: api.get("/profiles/default").raise_for_status()
                )
            )
            memory.append(web.memory_info().rss)
            await asyncio.sleep(0.5)
        await streams
    return {
        f"{count} streams: the longest wait for a first token, s": max(firsts),
        "the longest gap in a stream, s": max(gaps),
        "the slowest dashboard page meanwhile, s": max(pages),
        "the web process grew by, MB": (max(memory) - memory[0]) / 1e6,
    }
