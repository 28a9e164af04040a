"""What follows a reading that failed. One bad source must hold up no other."""

from datetime import timedelta

from teddy.contracts.runs import Fault, Reason
from teddy.runs.rules.ledger import Execution

MOST_FAILURES = 3
"""A source is set aside after this many. The last is always its own: see `batch_size`."""

_FIRST_WAIT = timedelta(seconds=10)
_LONGEST_WAIT = timedelta(hours=1)
_SERVER_TROUBLE = (Fault.MODEL_ERROR, Fault.MODEL_TIMEOUT)


def batch_size(usual: int, failures: int) -> int:
    """Sources that failed together are tried in smaller groups, and at last alone."""
    return (usual, max(usual // 10, 1), 1)[min(failures, 2)]


def counts_against_sources(reason: Reason, run: Execution | None) -> bool:
    """Not if the run was cancelled, cut short, or checked too late."""
    if reason in (Reason.EXECUTION_FAILED, Reason.EXECUTION_TIMED_OUT):
        return not (run and run.blameless)
    return reason is Reason.NOTES_REFUSED


def wait(failures_in_a_row: int, fault: Fault | None) -> timedelta:
    """One bad source costs no wait. A server in trouble, or a reader that always fails, does."""
    beyond = failures_in_a_row - (1 if fault in _SERVER_TROUBLE else MOST_FAILURES + 1)
    return min(_FIRST_WAIT * (1 << min(beyond, 10)), _LONGEST_WAIT) if beyond >= 0 else timedelta()
