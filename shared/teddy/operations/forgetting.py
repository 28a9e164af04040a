"""Forgetting all that a profile's owner has said, and all that came of it.

The settings stay, and so does the history, which holds no text and by which the gates count.
"""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Table, delete, exists, select, update

from teddy.ambient import batches
from teddy.ambient.tables import batches as batch_rows
from teddy.ambient.tables import scenes
from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Reason
from teddy.contracts.values import Contract
from teddy.conversations.tables import sessions, sources
from teddy.db import schema
from teddy.db.database import Transaction
from teddy.dreaming import pointers, receipts
from teddy.dreaming.reconciliation import reconcile
from teddy.dreaming.tables import briefs, follow_ups, handoffs, mirrors
from teddy.memory.index import indexing
from teddy.memory.tables import deletions, lore
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runs import changes, endings, erasure, ledger
from teddy.runs.tables import executions, outputs
from teddy.runtime import Runtime


class Forgotten(Contract):
    sources: int
    scenes: int
    lore: int
    runs_cancelled: int
    forgotten_until: datetime
    """Intake ignores every message dated up to here."""


def forget(runtime: Runtime, name: str) -> Forgotten:
    with runtime.db.write() as tx:
        schema.check_exact(tx)
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        cancelled = _cancel_runs(tx, profile.id, now) | _withdraw_message(tx, profile.id, now)
        _strip_runs(tx, profile.id, now)
        erasure.unanswered(tx, sessions.c.profile_id == profile.id)
        _delete(tx, follow_ups, profile.id)
        indexing.forget(tx, profile.id)
        _delete(tx, deletions, profile.id)
        profiles.save(tx, [_with_nothing_new(profiles.get(tx, name), now)])
        forgotten = Forgotten(
            sources=_delete(tx, sources, profile.id),
            scenes=_delete(tx, scenes, profile.id),
            lore=_delete(tx, lore, profile.id),
            runs_cancelled=len(cancelled),
            forgotten_until=now,
        )
    erasure.scrub(runtime.db)
    runtime.nudge(Service.STATUS)
    return forgotten


def _cancel_runs(tx: Transaction, profile_id: int, now: datetime) -> set[str]:
    """The ledger's fence then turns away whatever a model still answers."""
    live = [(run, endings.CANCELLED) for run in ledger.live(tx, [profile_id])]
    ended, claiming = endings.end(tx, live, now), batches.open_runs(tx, [profile_id]).values()
    closing = batches.Closing(Reason.EXECUTION_CANCELLED, Reason.EXECUTION_CANCELLED)
    batches.close(tx, dict.fromkeys(claiming, closing), now)
    return {*ended, *claiming}


def _withdraw_message(tx: Transaction, profile_id: int, now: datetime) -> set[str]:
    """One that is on its way cannot be recalled, but it must not come back for another try."""
    reconcile(tx, [profile_id], now)
    pointer = pointers.get(tx, [profile_id]).get(profile_id)
    chain = receipts.chains(tx, [pointer.run_id]).get(pointer.run_id) if pointer else None
    if chain is None or (receipt := chain.latest).profile_id != profile_id:
        return set()
    if receipt.delivery is Delivery.WAITING:
        withdrawn = receipt.revised(now, Delivery.NOT_SENT, Reason.EXECUTION_CANCELLED)
        receipts.append(tx, [withdrawn], now)
        return {receipt.run_id}
    if receipt.delivery is Delivery.SENDING:
        unknown = receipt.revised(now, Delivery.UNCERTAIN, Reason.DELIVERY_CONFIRMATION_PENDING)
        receipts.append(tx, [unknown], now)
    return set()


def _strip_runs(tx: Transaction, profile_id: int, now: datetime) -> None:
    runs = select(executions.c.id).where(executions.c.profile_id == profile_id)
    erasure.packets(tx, now, batch_rows.c.profile_id == profile_id)
    erasure.answers(tx, now, outputs.c.run_id.in_(runs))
    tx.execute(delete(briefs).where(briefs.c.run_id.in_(runs)))
    changes.note(
        tx, tx.scalars(select(scenes.c.run_id).where(scenes.c.profile_id == profile_id)), now
    )
    tx.execute(
        update(handoffs).where(handoffs.c.profile_id == profile_id).values(text=None, gist="")
    )
    cited = exists().where(handoffs.c.mirror_id == mirrors.c.id)
    tx.execute(delete(mirrors).where(mirrors.c.profile_id == profile_id, ~cited))


def _with_nothing_new(profile: Profile, now: datetime) -> Profile:
    newest = profile.cadence.newest
    return replace(
        profile,
        forgotten_until=now,
        cadence=profile.cadence.after_import(newest),
        outreach=profile.outreach.after_decision(newest),
        ambient_due_at=None,
    )


def _delete(tx: Transaction, table: Table, profile_id: int) -> int:
    return tx.execute(delete(table).where(table.c.profile_id == profile_id)).rowcount
