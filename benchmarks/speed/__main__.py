"""Runs the named benchmarks, or all. The exit status is 1 if a target is missed."""

import argparse
import os
import platform
import sys
from importlib import import_module

from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers
from tests.support.servers import Postgres, Redis

NAMES = [
    *("cycles", "cycles_with_memory", "slots", "latency", "sweep", "following", "reads", "crowd"),
    *("imports", "reading", "recall", "large", "flood", "filing", "idle", "reminders", "relay"),
]


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark named {min(unknown)}")

    report = Report(arguments.repeats, arguments.shrink)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with Postgres(fsync=True) as postgres, Redis() as redis:
        for name in arguments.names or NAMES:
            benchmark = import_module(f"benchmarks.speed.{name}")
            print(f"\n{name}: {str(benchmark.__doc__).splitlines()[0]}", flush=True)
            benchmark.measure(Servers(postgres, redis), report)
    sys.exit(bool(report.missed))


main()
