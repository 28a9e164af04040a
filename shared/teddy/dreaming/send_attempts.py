"""The two transactions around a send: that it is being sent, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from teddy.contracts.channels import Channel, PollChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.contracts.receipts import Delivery, Origin, Receipt
from teddy.contracts.runs import Reason
from teddy.conversations import sessions
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.db.sets import SET_SIZE
from teddy.dreaming import pointers
from teddy.dreaming.confirm_delivery import hold, reconcile, stop_watching
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules import sending
from teddy.dreaming.rules.handoffs import Pointer
from teddy.dreaming.tables import handoffs
from teddy.language.digests import text_digest
from teddy.profiles import profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs import ledger, receipts, switches
from teddy.runs.rules.receipts import Chain

WAIT_FOR_ROOM = timedelta(seconds=1)
_LOOK_AGAIN = timedelta(minutes=1)
"""A message that waits for a bot is withdrawn as any other is, such as when quiet hours begin."""


@dataclass(frozen=True, slots=True)
class Sending:
    receipt: Receipt
    channel: Channel
    letter: Letter


def pick(tx: Transaction) -> list[int]:
    """Locks the profiles whose handoffs have been due for longest."""
    due_at = handoffs.c.next_attempt_at
    due = select(handoffs.c.profile_id).join(profile_rows).where(due_at <= tx.now())
    return tx.scalars(profiles.locking(due.order_by(due_at).limit(SET_SIZE), skip_locked=True))


def is_waiting(tx: Transaction, profile_id: int) -> bool:
    waiting = (handoffs.c.profile_id == profile_id, handoffs.c.next_attempt_at.is_not(None))
    return bool(tx.scalars(select(handoffs.c.run_id).where(*waiting)))


def commit_to_sending(
    tx: Transaction,
    profile_ids: Sequence[int],
    *,
    polled: bool = False,
    has_room: Callable[[Channel], bool] = lambda _: True,
) -> list[Sending]:
    """A message on the `poll` channel goes only when its bot asks, and then at once.

    One whose channel has no room goes on waiting, which costs it no try.
    """
    owners, now = profiles.lock(tx, profile_ids), tx.now()
    reconcile(tx, profile_ids, now)
    due_at = handoffs.c.next_attempt_at
    due = (handoffs.c.profile_id.in_(profile_ids), due_at.is_not(None) if polled else due_at <= now)
    rows = tx.execute(select(handoffs).where(*due)).all()
    chains = receipts.chains(tx, [row.run_id for row in rows])
    pointer_of = pointers.get(tx, profile_ids)
    origins, all_paused_until = sessions.origins(tx, profile_ids), switches.paused_until(tx)

    sendings, revisions = [], []
    for row in rows:
        profile, is_reminder = owners[row.profile_id], row.reminder_id is not None
        if is_reminder and not _is_whole(row, chains.get(row.run_id)):
            stop_watching(tx, [row.run_id], now)
            continue
        chain, pointer = chains[row.run_id], pointer_of.get(profile.id)
        receipt, handoff = chain.latest, chain.latest.handoff
        if not (handoff and _is_whole(row, chain)):
            hold(tx, profile.id)
            continue
        named = is_reminder or pointer == Pointer(row.run_id, chain.latest_digest, pending=True)
        objection = sending.objection(
            handoff,
            profile.settings,
            now,
            paused_until=max(profile.paused_until, all_paused_until),
            current_session=_current(origins[profile.id], handoff.origin),
            was_asked_for=row.is_test or is_reminder,
        )
        if is_reminder and pointer and pointer.damaged:
            objection = Reason.RECEIPT_INTEGRITY_FAILURE
        channel = profile.settings.dreaming.channel
        if named and channel and not objection:
            if isinstance(channel, PollChannel) and not polled:
                tx.update_all(handoffs, {row.run_id: {"next_attempt_at": now + _LOOK_AGAIN}})
                continue
            if not has_room(channel):
                tx.update_all(handoffs, {row.run_id: {"next_attempt_at": now + WAIT_FOR_ROOM}})
                continue
            receipt = sending.before_attempt(receipt, profile.settings.dreaming.confirm_within, now)
            letter = Letter(row.run_id, profile.name, handoff.origin, row.text)
            sendings.append(Sending(receipt, channel, letter))
        else:
            receipt = receipt.revised(now, Delivery.NOT_SENT, objection or Reason.DELIVERY_FAILED)
        revisions.append(receipt)
    append_receipts(tx, revisions, now)
    return sendings


def record(tx: Transaction, attempts: Mapping[Receipt, Attempt]) -> None:
    profiles.lock(tx, [receipt.profile_id for receipt in attempts])
    chains, now = receipts.chains(tx, [receipt.run_id for receipt in attempts]), tx.now()
    revisions = [
        sending.after_attempt(receipt, receipt.handoff, attempt, now)
        for receipt, attempt in attempts.items()
        # A mirror or an operator may have been quicker.
        if receipt.handoff and (chain := chains.get(receipt.run_id)) and chain.latest == receipt
    ]
    faults = {each.run_id: sending.FAULTS.get(attempt) for each, attempt in attempts.items()}
    tried = (each for each in revisions if faults[each.run_id] or each.attempts > 1)
    ledger.note_faults(tx, {each.run_id: faults[each.run_id] for each in tried})
    append_receipts(tx, revisions, now)


def _is_whole(row: AnyRow, chain: Chain | None) -> bool:
    if chain is None or (handoff := chain.latest.handoff) is None:
        return False
    is_waiting = chain.latest.delivery is Delivery.WAITING and row.delivery == Delivery.WAITING
    return is_waiting and text_digest(row.text or "") == handoff.text_digest


def _current(origins: Sequence[Origin], bound: Origin | None) -> str | None:
    return next((each.session for each in origins if bound and each.route == bound.route), None)
