"""Starting, reading and cancelling runs by hand."""

from datetime import datetime

from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Job, Reason, RunItem
from teddy.db.database import Transaction
from teddy.dreaming import briefs, handoffs
from teddy.dreaming.confirm_delivery import reconcile
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules import gates
from teddy.dreaming.rules.sending import hand_off
from teddy.errors import Conflict, NotFound
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runs import end_runs, jobs, ledger, switches
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime
from teddy.status import evidence
from teddy.status.rules import outcome
from teddy.status.rules.outcome import Evidence


def run(runtime: Runtime, name: str, job: Job) -> str:
    """Outside the job's schedule, and without its wait for a retry."""
    definition = jobs.named(job)
    if definition is None or definition.work(runtime.settings) is None:
        raise Conflict(f"the job {job} is off, or is not one that can be run")
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        switches.hasten_probe(tx, now)
        run_id = definition.run_now(tx, profile, now)
    _announce(runtime, Service.PROPOSAL, run_id)
    return run_id


def test_channel(runtime: Runtime, name: str) -> str:
    """Sends a fixed text the way a real message goes: handoff, send, mirror and all.

    It takes the place of an earlier test that could not leave.
    """
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        if (channel := profile.settings.dreaming.channel) is None:
            raise Conflict("the profile has no channel")
        run = ledger.new(profile.id, Job.CHANNEL_TEST, now, manual=True)
        ledger.enqueue(tx, [run], now)
        ledger.complete_unasked(tx, [run.id], now)
        reconcile(tx, [profile.id], now)
        for earlier in evidence.gather(tx, handoffs.waiting_tests(tx, profile.id)).values():
            _cancel(tx, earlier, now)
        standing = briefs.standings(tx, {profile.id: profile}, (), now, has_model=True)[profile.id]
        if gate := gates.first_gate_for_test(standing.situation, now):
            append_receipts(tx, [without_handoff(run, gate, now)], now)
        else:
            text = f"This is a test message from Teddy ({run.id[-4:]}). It needs no reply."
            receipt = hand_off(run, text, channel, standing.situation.origin, 0, now)
            handoffs.open_all(tx, [handoffs.Outgoing(receipt, text, is_test=True)], now)
    _announce(runtime, Service.DELIVERY, run.id)
    return run.id


def item(runtime: Runtime, name: str | None, run_id: str) -> RunItem:
    """Read from the ledger itself, so it is current even while the history is behind."""
    with runtime.db.read() as tx:
        return outcome.item(find(tx, name, run_id))


def cancel(runtime: Runtime, name: str | None, run_id: str) -> RunItem:
    """Ends a run that has not answered yet, or withdraws a message that has not left yet."""
    with runtime.db.write() as tx:
        profiles.lock(tx, [find(tx, name, run_id).profile_id])
        if not _cancel(tx, find(tx, name, run_id), tx.now()):
            raise Conflict(f"run {run_id} is past the point where it can be cancelled")
    _announce(runtime, Service.HEARTBEAT, run_id)
    return item(runtime, name, run_id)


def find(tx: Transaction, name: str | None, run_id: str) -> Evidence:
    """A run of the named profile, or of any if there is no name."""
    found = evidence.gather(tx, [run_id]).get(run_id) if run_id.isprintable() else None
    if found is None or (name is not None and found.profile_id != profiles.get(tx, name).id):
        raise NotFound(f"there is no run {run_id!r}")
    return found


def _cancel(tx: Transaction, run: Evidence, now: datetime) -> bool:
    if run.receipt and run.receipt.delivery is Delivery.WAITING and run.outbox is Delivery.WAITING:
        withdrawn = run.receipt.revised(now, Delivery.NOT_SENT, Reason.EXECUTION_CANCELLED)
        append_receipts(tx, [withdrawn], now)
        return True
    return bool(run.execution and end_runs.end(tx, [(run.execution, end_runs.CANCELLED)], now))


def _announce(runtime: Runtime, service: Service, run_id: str) -> None:
    runtime.nudge(service, [run_id])
    runtime.nudge(Service.STATUS)
