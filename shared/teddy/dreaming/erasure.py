"""What retention, erasing and `forget` take from Dreaming's tables. The profiles are locked."""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from sqlalchemy import delete, exists, select, update

from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Reason
from teddy.conversations.tables import mirrors
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.dreaming.confirm_delivery import reconcile
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.tables import briefs, handoffs, journal, memos, pointers
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import receipts
from teddy.runs.expiry import Expiry, Where, closed, due
from teddy.runs.rules.receipts import believable
from teddy.runs.tables import receipts as receipt_rows

_CITED = exists().where(handoffs.c.mirror_id == mirrors.c.id)


def handoff_texts(tx: Transaction, *where: Where) -> None:
    tx.execute(update(handoffs).where(handoffs.c.text.is_not(None), *where).values(text=None))


def old_handoff_texts(tx: Transaction, expiry: Expiry) -> int:
    run_id, kept = handoffs.c.run_id, handoffs.c.text.is_not(None)
    if ids := due(tx, run_id, handoffs.c.handed_at, expiry, kept, *closed(run_id)):
        handoff_texts(tx, run_id.in_(ids))
    return len(ids)


def old_mirrors(tx: Transaction, expiry: Expiry) -> int:
    """One that confirmed a run goes with that run."""
    awaited = exists().where(pointers.c.profile_id == mirrors.c.profile_id, pointers.c.pending)
    if ids := due(tx, mirrors.c.id, mirrors.c.arrived_at, expiry, ~_CITED, ~awaited):
        tx.execute(delete(mirrors).where(mirrors.c.id.in_(ids)))
    return len(ids)


def remove_runs(tx: Transaction, run_ids: Collection[str]) -> None:
    handed = select(handoffs).where(handoffs.c.run_id.in_(run_ids)).subquery()
    tx.execute(delete(mirrors).where(mirrors.c.id.in_(select(handed.c.mirror_id))))
    theirs = pointers.c.profile_id.in_(select(handed.c.profile_id))
    tx.execute(delete(pointers).where(theirs, pointers.c.run_id.in_(run_ids)))
    tx.execute(delete(handoffs).where(handoffs.c.run_id.in_(run_ids)))


def erase(
    tx: Transaction,
    profile: Profile,
    source_ids: Collection[int],
    entry_ids: Collection[int],
    now: datetime,
) -> None:
    """A message goes if it cites them. Whatever else a writer wrote goes if it was shown them."""
    sources, entries = set(map(str, source_ids)), set(entry_ids)

    def names_them(row: AnyRow) -> bool:
        cited, noted = json.loads(row.source_ids), json.loads(row.entry_ids)
        return not (sources.isdisjoint(cited) and entries.isdisjoint(noted))

    lines = tx.execute(select(journal).filter_by(profile_id=profile.id)).all()
    own = briefs.c.run_id.in_(select(journal.c.run_id).filter_by(profile_id=profile.id))
    shown = {row.run_id for row in tx.execute(select(briefs).where(own)) if names_them(row)}
    citing = {row.run_id for row in lines if names_them(row)}
    unsent = {row.run_id for row in lines if row.outcome != Reason.AWAITING_SEND}
    tx.execute(delete(journal).where(journal.c.run_id.in_(citing | (shown & unsent))))
    tx.execute(update(journal).where(journal.c.run_id.in_(shown)).values(reason=""))

    _withdraw_open(tx, profile.id, now, handoffs.c.run_id.in_(citing))
    handoff_texts(tx, handoffs.c.run_id.in_(citing))
    noted = tx.execute(select(memos.c.id, memos.c.entry_id).filter_by(profile_id=profile.id))
    tx.execute(delete(memos).where(memos.c.id.in_([id for id, entry in noted if entry in entries])))


def forget(tx: Transaction, profile: Profile, now: datetime) -> Collection[str]:
    withdrawn = _withdraw_open(tx, profile.id, now)
    theirs = update(handoffs).where(handoffs.c.profile_id == profile.id)
    tx.execute(theirs.values(text=None, text_digest="", gist=""))
    tx.execute(delete(mirrors).where(mirrors.c.profile_id == profile.id, ~_CITED))
    tx.execute(update(mirrors).filter_by(profile_id=profile.id).values(session="", text_digest=""))
    _blank_receipts(tx, profile.id)
    outreach = profile.outreach.after_decision(profile.cadence.newest)
    profiles.save(tx, [replace(profile, outreach=outreach)])
    return withdrawn


def _blank_receipts(tx: Transaction, profile_id: int) -> None:
    """The one time that a revision is rewritten: it loses its route, session and text's digest."""
    run_ids = tx.scalars(select(handoffs.c.run_id).where(handoffs.c.profile_id == profile_id))
    for rows in receipts.stored(tx, run_ids).values():
        for old in believable(rows):
            if old.handoff is None or old.profile_id != profile_id:
                continue
            origin = old.handoff.origin
            nowhere = origin and origin.model_copy(update={"route": "", "session": ""})
            handoff = old.handoff.model_copy(update={"origin": nowhere, "text_digest": ""})
            new = old.model_copy(update={"handoff": handoff})
            stored = update(receipt_rows).filter_by(run_id=old.run_id, revision=old.revision)
            tx.execute(stored.values(body=new.canonical(), digest=receipts.digest(new)))
            naming = update(pointers).filter_by(
                profile_id=profile_id, receipt_digest=receipts.digest(old)
            )
            tx.execute(naming.values(receipt_digest=receipts.digest(new)))


def withdraw(tx: Transaction, run_ids: Collection[str], now: datetime) -> set[str]:
    """Gives those that had not left. One that is on its way must not come back for another try."""
    latest = [chain.latest for chain in receipts.chains(tx, run_ids).values()]
    waiting = [each for each in latest if each.delivery is Delivery.WAITING]
    under_way = [each for each in latest if each.delivery.open and each not in waiting]
    append_receipts(
        tx,
        [each.revised(now, Delivery.NOT_SENT, Reason.EXECUTION_CANCELLED) for each in waiting]
        + [
            e.revised(now, Delivery.UNCONFIRMED, Reason.ERASED_BEFORE_CONFIRMATION)
            for e in under_way
        ],
        now,
    )
    return {each.run_id for each in waiting}


def _withdraw_open(tx: Transaction, profile_id: int, now: datetime, *where: Where) -> set[str]:
    reconcile(tx, [profile_id], now)
    is_open = handoffs.c.delivery.in_([each for each in Delivery if each.open])
    query = select(handoffs.c.run_id).where(handoffs.c.profile_id == profile_id, is_open, *where)
    return withdraw(tx, tx.scalars(query), now)
