"""One seeded part of a simulation: a new fleet lives through faults, recovers, and is judged."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.simulation import verdict
from tests.simulation.fleet import Fleet
from tests.support.stand_ins import Receiver


@dataclass
class Outcome:
    tally: Counter
    faults: Counter
    findings: dict


def run(seed, owners, steps):
    with tempfile.TemporaryDirectory() as home, Receiver() as receiver:
        fleet = Fleet(Path(home), receiver, owners, seed)
        for _ in range(steps):
            fleet.step()
        verdict.recover(fleet)
        outcome = Outcome(verdict.tally(fleet), fleet.faults.counts, verdict.findings(fleet))
        fleet.world.db.close()
    return outcome
