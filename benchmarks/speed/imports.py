"""`teddy import` of a ChatGPT export, and of one ten times its size."""

import json
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers

_EXCHANGES = 10
_WORDS = "Some words about an old radio that hums, and about what might be done for it. " * 6


def measure(servers: Servers, report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = {n: _export(Path(folder), n) for n in map(report.size, (1_000, 10_000))}
        small_time, small_memory, large_time, large_memory = report.medians(
            lambda: {
                k: v for n, file in files.items() for k, v in _import(servers, file, n).items()
            }
        ).values()
    report.at_most("time, ten times the size", large_time / small_time, 12)
    report.at_most("memory, ten times the size", large_memory / small_memory, 1.1)


def _import(servers: Servers, file: Path, conversations: int) -> dict[str, float]:
    with servers.stage() as stage:
        began, peak = time.perf_counter(), 0
        process = stage.cluster.start("teddy", "import", file, "--json")
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        assert stage.sql("SELECT count(*) FROM sources") == conversations * _EXCHANGES
    name = f"{conversations * _EXCHANGES:,} sources in {file.stat().st_size / 1e6:.0f} MB"
    return {f"{name}, s": seconds, f"{name}, peak MB": peak / 1e6}


def _export(folder: Path, conversations: int) -> Path:
    file = folder / f"{conversations}.json"
    file.write_text(json.dumps([_conversation(number) for number in range(conversations)]))
    return file


def _conversation(number: int) -> dict[str, object]:
    began, turns = time.time() - 1e7 + 100 * number, 2 * _EXCHANGES
    mapping = {
        f"{number}-{turn}": {
            "parent": f"{number}-{turn - 1}" if turn else None,
            "message": {
                "id": f"{number}-{turn}",
                "author": {"role": "assistant" if turn % 2 else "user"},
                "create_time": began + turn,
                "status": "finished_successfully",
                "content": {"content_type": "text", "parts": [_WORDS]},
            },
        }
        for turn in range(turns)
    }
    return {"id": str(number), "mapping": mapping, "current_node": f"{number}-{turns - 1}"}
