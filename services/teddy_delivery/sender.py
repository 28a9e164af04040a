"""Sending a handoff at most once: commit that it is being sent, send it, record what is known."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from teddy.contracts.channels import Channel
from teddy.contracts.receipts import Delivery, Origin, Receipt
from teddy.contracts.runs import Reason
from teddy.logs import log
from teddy.queues import Service
from teddy.rules import sending
from teddy.rules.handoffs import Pointer
from teddy.rules.sending import Attempt
from teddy.rules.wording import text_digest
from teddy.runtime import Runtime
from teddy.store import pointers, profiles, receipts, sessions, switches
from teddy.store.database import Transaction
from teddy.store.reconciliation import hold, reconcile
from teddy.store.sets import SET_SIZE, in_one_set
from teddy.store.tables.core import profiles as profile_rows
from teddy.store.tables.dreaming import handoffs
from teddy_delivery import channels
from teddy_delivery.letter import Letter


@dataclass(frozen=True, slots=True)
class Sending:
    receipt: Receipt
    channel: Channel
    letter: Letter


def send_due(runtime: Runtime) -> None:
    while not runtime.stopping.is_set():
        worked = in_one_set(runtime.db, _pick, _commit_to_sending, hold)
        if worked.results:
            asyncio.run(_send_all(runtime, worked.results))
        if not worked.keys:
            return
        runtime.nudge(Service.STATUS)


def _pick(tx: Transaction) -> list[int]:
    due = select(handoffs.c.profile_id).where(handoffs.c.next_attempt_at <= tx.now())
    return profiles.pick(tx, profile_rows.c.id.in_(due), None, SET_SIZE)


def _commit_to_sending(tx: Transaction, profile_ids: Sequence[int]) -> list[Sending]:
    owners, now = profiles.lock(tx, profile_ids), tx.now()
    reconcile(tx, profile_ids, now)
    due = (handoffs.c.profile_id.in_(profile_ids), handoffs.c.next_attempt_at <= now)
    rows = tx.execute(select(handoffs).where(*due)).all()
    chains, pointer_of = (
        receipts.chains(tx, [row.run_id for row in rows]),
        pointers.get(tx, profile_ids),
    )
    origins, all_paused_until = sessions.origins(tx, profile_ids), switches.paused_until(tx)

    sendings, revisions = [], []
    for row in rows:
        profile, chain = owners[row.profile_id], chains[row.run_id]
        receipt, handoff = chain.latest, chain.latest.handoff
        agreed = receipt.delivery is Delivery.WAITING and row.delivery == Delivery.WAITING
        if not (agreed and handoff and text_digest(row.text or "") == handoff.text_digest):
            hold(tx, profile.id)
            continue
        named = pointer_of.get(profile.id) == Pointer(row.run_id, chain.latest_digest, pending=True)
        objection = sending.objection(
            handoff,
            profile.settings,
            now,
            paused_until=max(profile.paused_until, all_paused_until),
            current_session=_current(origins[profile.id], handoff.origin),
            is_test=row.is_test,
        )
        channel = profile.settings.dreaming.channel
        if named and channel and not objection:
            receipt = sending.before_attempt(receipt, profile.settings.dreaming.confirm_within, now)
            letter = Letter(row.run_id, profile.name, handoff.origin, row.text)
            sendings.append(Sending(receipt, channel, letter))
        else:
            receipt = receipt.revised(now, Delivery.NOT_SENT, objection or Reason.DELIVERY_FAILED)
        revisions.append(receipt)
    receipts.append(tx, revisions, now)
    return sendings


def _current(origins: Sequence[Origin], bound: Origin | None) -> str | None:
    return next((each.session for each in origins if bound and each.route == bound.route), None)


async def _send_all(runtime: Runtime, sendings: Sequence[Sending]) -> None:
    """All at once, each recorded as it ends, so that one slow receiver delays no other."""
    timeout = runtime.settings.send_timeout.total_seconds()
    pending = {asyncio.create_task(_attempt(each, timeout)) for each in sendings}
    while pending:
        done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        attempts = dict(task.result() for task in done)
        try:
            await asyncio.to_thread(_record, runtime, attempts)
        except Exception:  # They stay `sending`, which is never sent again and awaits the mirror.
            log.exception("what came of some sends could not be recorded")


async def _attempt(sending: Sending, timeout: float) -> tuple[Receipt, Attempt]:
    run_id = sending.receipt.run_id
    try:
        attempt = await channels.send(sending.channel, sending.letter, timeout)
    except Exception:
        log.exception("a channel failed", extra={"run_id": run_id})
        attempt = Attempt.UNKNOWN
    log.info("send attempted", extra={"run_id": run_id, "outcome": attempt.name.lower()})
    return sending.receipt, attempt


def _record(runtime: Runtime, attempts: dict[Receipt, Attempt]) -> None:
    with runtime.db.write() as tx:
        profiles.lock(tx, [receipt.profile_id for receipt in attempts])
        chains, now = receipts.chains(tx, [receipt.run_id for receipt in attempts]), tx.now()
        revisions = [
            sending.after_attempt(receipt, receipt.handoff, attempt, now)
            for receipt, attempt in attempts.items()
            # A mirror or an operator may have been quicker.
            if receipt.handoff and (chain := chains.get(receipt.run_id)) and chain.latest == receipt
        ]
        receipts.append(tx, revisions, now)
