"""`teddy import` of a ChatGPT export: one, one ten times its size, and one of a gigabyte."""

import json
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers
from tests.support.exports import chatgpt_conversation

_EXCHANGES = 10
_WORDS = "Some words about an old radio that hums, and about what might be done for it. "
_TEXTS = [_WORDS * 3, _WORDS * 25] * _EXCHANGES


def measure(servers: Servers, report: Report) -> None:
    small, large, huge = map(report.size, (10, 100, 1_000))
    small_time, small_memory, large_time, large_memory = report.medians(
        lambda: _import(servers, small) | _import(servers, large)
    ).values()
    report.at_most("time, ten times the size", large_time / small_time, 12)
    report.at_most("memory, ten times the size", large_memory / small_memory, 1.1)
    seconds, memory = _import(servers, huge).items()
    report.say(*seconds, "once")
    report.at_most(*memory, 300)


def _import(servers: Servers, megabytes: int) -> dict[str, float]:
    with tempfile.NamedTemporaryFile(suffix=".json") as file, servers.stage() as stage:
        sources = _write_export(Path(file.name), megabytes) * _EXCHANGES
        began, peak = time.perf_counter(), 0
        process = stage.cluster.start("teddy", "import", file.name, "--json", "--no-wait")
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        assert stage.sql("SELECT count(*) FROM sources") == sources
    name = f"{sources:,} sources in {megabytes:,} MB"
    return {f"{name}, s": seconds, f"{name}, peak MB": peak / 1e6}


def _write_export(file: Path, megabytes: int) -> int:
    """Says how many conversations it took."""
    count = 0
    with file.open("w") as export:
        while export.tell() < megabytes * 10**6:
            conversation = chatgpt_conversation(*_TEXTS, key=str(count))
            export.write(("," if count else "[") + json.dumps(conversation))
            count += 1
        export.write("]")
    return count
