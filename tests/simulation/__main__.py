"""Simulates fleets under faults, in seeded parts. Prints JSON, and exits 1 on any finding."""

import argparse
import json
import logging
import sys
from collections import Counter
from itertools import count

from tests.simulation import part

parser = argparse.ArgumentParser("scripts/simulate", description=__doc__)
parser.add_argument("--runs", type=int, default=1_000_000, help="at least this many")
parser.add_argument("--seed", type=int, default=1, help="of the first part")
parser.add_argument("--owners", type=int, default=200, help="in each part")
parser.add_argument("--steps", type=int, default=144, help="of ten minutes, in each part")
options = parser.parse_args()
logging.disable(logging.WARNING)

tally, faults, findings = Counter(), Counter(), {}
for seed in count(options.seed):
    outcome = part.run(seed, options.owners, options.steps)
    tally, faults = tally + outcome.tally, faults + outcome.faults
    findings |= {f"seed {seed}: {what}": times for what, times in outcome.findings.items()}
    print(
        f"seed {seed}: {dict(outcome.tally)}, {outcome.findings or 'no finding'}", file=sys.stderr
    )
    if tally["runs"] >= options.runs:
        break
print(json.dumps({**tally, "kinds of fault": faults, "findings": findings}, indent=2))
sys.exit(bool(findings))
