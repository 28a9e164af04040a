"""Scores the masking of secrets: python -m benchmarks.secrets PART [--mistakes]"""

import argparse

from benchmarks.secrets.cases import load
from teddy.language import secrets

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", choices=["development", "sealed"])
parser.add_argument("--mistakes", action="store_true", help="show them, which unseals a set")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

for kind in ("secrets", "look_alikes"):
    cases = load(arguments.part, kind, arguments.seed)
    wrong = [case for case in cases if not case.is_right]
    masked = len(cases) - len(wrong) if kind == "secrets" else len(wrong)
    print(f"{kind}: {masked} of {len(cases)} masked, {masked / len(cases):.1%}")
    for case in wrong if arguments.mistakes else ():
        print(f"  {secrets.mask(case.text)[:200]!r}")
