import os

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

SEED = int(os.environ.get("PROOF_SEED", 1))


def search(new_machine, examples):
    run_state_machine_as_test(
        seed(SEED)(new_machine),
        settings=settings(
            max_examples=int(os.environ.get("PROOF_EXAMPLES", examples)),
            stateful_step_count=30,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
