"""Removing text and history that have had their time, in steps too small to hold anything up."""

from datetime import timedelta

from teddy.conversations import erasure, intake, pruning
from teddy.conversations.tables import early_replies
from teddy.db import scrub
from teddy.queues import Service
from teddy.runs import expiry, jobs
from teddy.runs.expiry import Expiry, Step
from teddy.runs.tables import model_calls, receipts
from teddy.runtime import Runtime

ROWS_A_STEP = 500
STEPS_A_SWEEP = 20
"""Of each kind. The next sweep goes on, so that a backlog never delays dispatch for long."""

_SHORTEST_HISTORY = timedelta(days=2)
"""The daily limit counts a local day's messages from the history."""


def prune(runtime: Runtime) -> None:
    scrub.finish(runtime.db)
    settings = runtime.settings
    of_jobs = [step for job in jobs.every() for step in job.expiring_text]
    of_conversations = [intake.close_unanswered, erasure.sources_past_their_own_time]
    if settings.keep_conversations != "forever":
        of_conversations.append(erasure.old_sources)
    early = expiry.deleting(early_replies.c.arrived_at)
    for step in (*of_conversations, early, expiry.old_answers, *of_jobs):
        _drain(runtime, step, settings.keep_text)

    keep_history = max(settings.keep_history, _SHORTEST_HISTORY)
    for step in (pruning.old_sessions, expiry.deleting(model_calls.c.at)):
        _drain(runtime, step, keep_history)
    if _drain(runtime, expiry.old_runs, keep_history):
        of_jobs = [step for job in jobs.every() for step in job.expiring_history]
        for step in (expiry.without_execution(receipts.c.run_id), *of_jobs):
            _drain(runtime, step, keep_history)


def _drain(runtime: Runtime, step: Step, keep: timedelta) -> bool:
    """Says whether it came to the end."""
    for _ in range(STEPS_A_SWEEP):
        if runtime.stopping.is_set():
            break
        with runtime.db.write() as tx:
            found = step(tx, Expiry(tx.now() - keep, ROWS_A_STEP))
        if found:
            runtime.nudge(Service.STATUS)
        if found < ROWS_A_STEP:
            return True
    return False
