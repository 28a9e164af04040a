"""`scripts/chaos`"""

import json
import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tests.chaos import trial
from tests.chaos.faults import TARGETS
from tests.chaos.trial import Plan


def main(
    seed: Annotated[int, typer.Option(help="Decides the faults and their timing.")] = Plan.seed,
    faults: Annotated[int, typer.Option(min=1, help="At least this many.")] = Plan.faults,
    runs: Annotated[int, typer.Option(min=0, help="At least this many.")] = Plan.runs,
    profiles: Annotated[int, typer.Option(min=4, max=5_000)] = Plan.profiles,
    rate: Annotated[float, typer.Option(min=0.1, max=200, help="Exchanges a second.")] = Plan.rate,
    together: Annotated[
        int, typer.Option(min=1, max=len(TARGETS), help="Faults a round.")
    ] = Plan.together,
    minutes: Annotated[float, typer.Option(min=0, help="No round starts later.")] = Plan.minutes,
    one_machine: Annotated[
        bool, typer.Option(help="`teddy up` on SQLite, with clock and disk faults.")
    ] = False,
):
    """Run Teddy under faults, on servers of its own. Prints JSON, and exits 1 on any finding."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that nothing is left running.
    folder = Path(tempfile.mkdtemp(prefix="teddy-chaos-"))
    _say(f"The services' logs are in {folder}")
    plan = Plan(
        seed, faults, runs, profiles, rate, together, minutes=minutes, one_machine=one_machine
    )
    try:
        report = trial.run(plan, folder, _say)
    except AssertionError as error:
        report = {"findings": [str(error)]}
    print(json.dumps(report, indent=2))
    sys.exit(bool(report["findings"]))


def _say(line):
    print(line, file=sys.stderr)


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(main)
app(prog_name="scripts/chaos")
