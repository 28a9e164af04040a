"""What passes between a job and the proposal service, which makes its model calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, true

from teddy.contracts.runs import Fault, Job
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_sets
from teddy.models.chat import Answer, Chat
from teddy.queues import Service
from teddy.runs import ledger, spending, switches
from teddy.runtime import Runtime

Request = Chat | Callable[[], str]
"""For the endpoint; or what works out the answer on this machine, and may raise `CallFailed`."""

Outcomes = Mapping[str, str | Fault]
"""By run id: the model's answer, or why there is none."""

Chore = Callable[[Runtime], bool]
"""Does a little background work that needs no run, and says whether there was any."""


@dataclass(frozen=True, slots=True)
class Call:
    run_id: str
    request: Request


@dataclass(frozen=True, slots=True)
class Work:
    """A job's two transactions. Between them, with none open, comes the model call."""

    job: Job
    start: Callable[[Runtime, int], Worked[str, Call]]
    finish: Callable[[Runtime, Outcomes], None]
    needs_endpoint: bool = True
    chore: Chore | None = None
    only: Callable[[], ColumnElement[bool]] = true
    """Which of the job's runs are this work's, if the job has several."""


def pick(job: Job, most: int, needs_endpoint: bool, tx: Transaction) -> list[str]:
    return [] if needs_endpoint and switches.breaker(tx) else ledger.pick_queued(tx, job, most)


def record(tx: Transaction, outcomes: Outcomes, now: datetime) -> set[str]:
    """Writes the outcomes into the ledger, and says which runs were still waiting for theirs."""
    faults = {id: each for id, each in outcomes.items() if isinstance(each, Fault)}
    answers = {id: each for id, each in outcomes.items() if id not in faults}
    if Fault.MODEL_UNAVAILABLE in faults.values():
        switches.open_breaker(tx, now)
    spending.settle(
        tx, {id: each.usage for id, each in answers.items() if isinstance(each, Answer)}
    )
    return ledger.complete(tx, answers, now) | ledger.fail(tx, faults, now)


def store_for_heartbeat(runtime: Runtime, outcomes: Outcomes) -> None:
    """How a job finishes that makes claims: the heartbeat judges the answers."""

    def store(tx: Transaction, run_ids: Sequence[str]) -> list[str]:
        return list(record(tx, {id: outcomes[id] for id in run_ids}, tx.now()))

    if ended := in_sets(runtime.db, list(outcomes), store, ledger.abandon):
        runtime.nudge(Service.HEARTBEAT, ended)
