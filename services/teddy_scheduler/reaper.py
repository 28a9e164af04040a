"""Ending executions at their deadline: the worker is gone, or none ever came."""

from collections.abc import Sequence

from teddy.contracts.runs import Fault, Reason, State
from teddy.db.database import Transaction
from teddy.db.sets import SET_SIZE, in_one_set
from teddy.logs import log
from teddy.queues import Service
from teddy.runs import end_runs, jobs, ledger, switches
from teddy.runs.end_runs import Ending
from teddy.runs.rules.ledger import Execution
from teddy.runtime import Runtime


def reap(runtime: Runtime) -> None:
    while not runtime.stopping.is_set():
        worked = in_one_set(
            runtime.db, lambda tx: ledger.pick_overdue(tx, SET_SIZE), _end_overdue, ledger.abandon
        )
        if worked.results:
            log.warning("runs were ended at their deadline", extra={"run_ids": worked.results})
            runtime.nudge(Service.HEARTBEAT, worked.results)
            runtime.nudge(Service.STATUS)
        if len(worked.keys) < SET_SIZE:
            return


def _end_overdue(tx: Transaction, run_ids: Sequence[str]) -> list[str]:
    runs, now = ledger.get(tx, run_ids).values(), tx.now()
    model_is_down = switches.breaker(tx) is not None
    overdue = [(run, _ending(run, model_is_down)) for run in runs if run.deadline <= now]
    return end_runs.end(tx, overdue, now)


def _ending(run: Execution, model_is_down: bool) -> Ending:
    if run.state is State.RUNNING:
        return Ending(State.TIMED_OUT, Reason.MODEL_TIMEOUT, Fault.WORKER_LOST)
    reason = job.never_started if (job := jobs.named(run.job)) else Reason.EXECUTION_TIMED_OUT
    fault = Fault.MODEL_UNAVAILABLE if model_is_down else Fault.NEVER_STARTED
    return Ending(State.TIMED_OUT, reason, fault)
