"""The pytest plugin that divides the tests into quick and slow ones, and orders a parallel run.

A test is slow if it calls `slow`, as whatever starts real processes or an outside program does,
or if it is marked `slow`, which is for those that take long by themselves. Outside `tests/db`, the
quick run also leaves out what a test would repeat on PostgreSQL.
"""

import gc
from collections import Counter

import pytest

_LEFT_OUT = "left out"
_REASON = "slow: "
_STARTING_PROCESSES = {"cluster", "embedded", "Cluster", "chromium"}
"""Fixtures, and names that a test's file may import."""
_quick = False

one_database = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
"""For a test of rules, whose queries other tests run on both databases."""


def slow(why):
    """Ends the test here if only quick ones are wanted."""
    if _quick:
        pytest.skip(_REASON + why)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_configure(config):
    global _quick
    _quick = config.getoption("quick")
    config.addinivalue_line("markers", "slow: takes long, so --quick leaves it out")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if _quick and item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.skip(reason=f"{_REASON}long runs"))
        elif _quick and "postgresql" in item.name and item.path.parent.name != "db":
            item.add_marker(pytest.mark.skip(reason=f"{_REASON}repeats on PostgreSQL"))
    if hasattr(config, "workerinput"):
        # A worker takes a whole file. With the longest first, the workers end together.
        weights = Counter()
        for item in items:
            weights[item.path] += _weight(item)
        items.sort(key=lambda item: (-weights[item.path], item.path))


def pytest_collection_finish():
    """Spares the garbage collector from going through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report):
    return (_LEFT_OUT, "", "LEFT OUT") if _why_left_out(report) else None


def pytest_terminal_summary(terminalreporter):
    if reasons := Counter(map(_why_left_out, terminalreporter.stats.get(_LEFT_OUT, []))):
        terminalreporter.section("slow tests left out, which scripts/test --all runs")
        for why, count in reasons.most_common():
            terminalreporter.line(f"{count:5}  {why}")


def _weight(item):
    """Roughly the seconds that a test takes."""
    if item.get_closest_marker("slow"):
        return 0 if _quick else 200
    if _STARTING_PROCESSES & {*item.fixturenames, *vars(item.module)}:
        return 0 if _quick else 10
    return 0.3 if "world" in item.fixturenames else 0.05


def _why_left_out(report):
    if report.skipped and isinstance(report.longrepr, tuple):
        return report.longrepr[2].partition(f"Skipped: {_REASON}")[2]
    return None
