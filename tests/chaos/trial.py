"""One chaos run: rounds of faults under traffic, then calm, then the verdict."""

import random
import statistics
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass

from tests.chaos import faults, one_machine, verdict
from tests.chaos.rig import Rig
from tests.chaos.traffic import Traffic
from tests.support.servers import eventually

_CALM_SECONDS = 420
"""Longer than the longest wait for a retry or a probe."""


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    faults: int = 300
    runs: int = 10_000
    profiles: int = 250
    rate: float = 8
    together: int = 10
    longest: float = 8
    minutes: float = 60
    one_machine: bool = False


def run(plan, folder, say=print):
    """The figures. `findings` is empty if all was well."""
    chance, began = random.Random(plan.seed), time.monotonic()
    inflicted, recoveries, findings = Counter(), [], []
    kinds = one_machine.FAULTS if plan.one_machine else faults.FAULTS
    with ExitStack() as stack:
        rig = (one_machine.OneMachine if plan.one_machine else Rig)(stack, folder)
        traffic = stack.enter_context(Traffic(rig, plan.seed, plan.profiles, plan.rate))
        for dealt in faults.rounds(chance, plan.together, kinds):
            faults.inflict(rig, dealt, chance, plan.longest)
            inflicted.update(map(str, dealt))
            recoveries.append(rig.await_recovery())
            runs, elapsed = rig.runs(), time.monotonic() - began
            say(
                f"{elapsed:5.0f} s {inflicted.total():4} faults {runs:6} runs, recovered in "
                f"{recoveries[-1]:2.0f} s from: {', '.join(map(str, dealt))}"
            )
            if inflicted.total() >= plan.faults and runs >= plan.runs:
                break
            if elapsed > plan.minutes * 60:
                findings.append("time ran out before the planned faults and runs")
                break

        say("No more faults. Waiting for all open work to end.")
        rig.calm_down()
        _await_a_new_letter(rig)
        traffic.hush()
        findings += _await_calm(rig)
        for name in traffic.owners:  # Whoever had used up their retries is served again too.
            traffic.say(name)
        _await_calm(rig)
        rig.await_recovery()

        items = verdict.items(rig)
        return {
            "seconds": round(time.monotonic() - began),
            "faults": inflicted.total(),
            "runs": len(items),
            "model_calls": len(rig.model.packets) + len(rig.model.briefs),
            "exchanges_accepted": sum(map(len, traffic.accepted.values())),
            "letters_received": len(rig.receiver.taken),
            "median_recovery_seconds": round(statistics.median(recoveries), 1),
            "longest_recovery_seconds": round(max(recoveries), 1),
            "starts_refused": rig.starts_refused,
            "replies": traffic.replies,
            "faults_by_kind": dict(sorted(inflicted.items())),
            "runs_by_outcome": dict(Counter(map(_outcome, items.values())).most_common()),
            "findings": [*findings, *verdict.findings(rig, traffic, items)],
        }


def _await_calm(rig):
    """What is still open when it has had every chance to end."""
    deadline = time.monotonic() + _CALM_SECONDS
    while (still_open := verdict.open_work(rig)) and time.monotonic() < deadline:
        time.sleep(1)
    return still_open


def _await_a_new_letter(rig):
    before = len(rig.receiver.taken)
    eventually(lambda: len(rig.receiver.taken) > before, _CALM_SECONDS, "a letter after the faults")


def _outcome(item):
    return " ".join(filter(None, (item.job, item.category, item.reason, item.fault)))
