"""One sweep of every service, with nothing new, when each profile follows a Hermes home."""

import shutil
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage, seconds_of
from teddy.contracts.feeds import Feed
from teddy.conversations import tables as conversation_tables
from teddy.operations import feeds, profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.queues import Service
from teddy.workers.tasks import sweep_once
from teddy_cli.workers import duty
from teddy_intake.watcher import Watcher
from tests.support.hermes_store import HermesStore


def measure(servers: Servers, report: Report) -> None:
    with ExitStack() as stack:
        stages = {}
        for count in map(report.size, (100, 10_000)):
            stages[count] = stage = stack.enter_context(servers.stage())
            _follow(stage, count, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        few, many = report.medians(
            lambda: {f"{n:,} homes, ms": _milliseconds(stage) for n, stage in stages.items()}
        ).values()
        for count, stage in stages.items():
            assert stage.sql("SELECT count(*) FROM feeds WHERE trouble IS NULL") == count
            assert stage.sql("SELECT count(*) FROM executions") == 0, "something was new"
    report.at_most("a hundred times the homes", many / few, 2)


def _follow(stage: Stage, count: int, folder: Path) -> None:
    """Each profile has a home of its own, read to its end. Its talk is too old to be taken in."""
    profiles.put(stage.runtime, "default", {})
    stage.copy(profile_rows, count - 1, id="n + 1", name="'owner-' || n")
    with HermesStore(first := folder / "home-0") as store:
        store.session("cli").talk("What should I cook tonight?")
    for n in range(1, count):
        shutil.copytree(first, folder / f"home-{n}")
    feeds.follow(stage.runtime, "default", Feed(home=first, since=stage.runtime.db.now()), "hermes")
    Watcher(stage.runtime).sweep()
    moved = "replace(settings, 'home-0', 'home-' || n)"
    stage.copy(conversation_tables.feeds, count - 1, profile_id="n + 1", settings=moved)
    stage.settle()


def _milliseconds(stage: Stage) -> float:
    def sweep() -> None:
        for service in Service:
            sweep_once(duty(service), stage.runtime)

    return 1_000 * statistics.median(seconds_of(sweep) for _ in range(7))
