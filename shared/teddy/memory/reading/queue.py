"""The sources that wait to be read, and each profile's turn. The profiles are locked."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial
from itertools import accumulate
from typing import Any

from sqlalchemy import Select, case, exists, func, select, update

from teddy.contracts.runs import Fault, Job
from teddy.contracts.values import WRONGLY_AHEAD, Mark
from teddy.conversations.tables import sources
from teddy.db.database import Insert, Transaction
from teddy.memory.reading import prompt
from teddy.memory.reading.tables import reading_turns as turns
from teddy.memory.reading.tables import readings, unread
from teddy.memory.rules import retries
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import ledger
from teddy.runs.rules.ledger import START_WITHIN, Execution

_MOST_CHARACTERS = 100_000
"""Of the owner's, in one claim."""
WAITING = unread.c.failures < retries.MOST_FAILURES


def add(tx: Transaction, profile_id: int, added: Sequence[Mark], now: datetime) -> None:
    rows = [
        {"source_id": id, "profile_id": profile_id, "completed_at": at, "failures": 0}
        for at, id in added
    ]
    tx.upsert_all(unread, rows)
    turn = {"profile_id": profile_id, "due_at": now, "failures": 0}
    tx.insert_all(turns, [turn], partial(_unless_due, now))


def give_runs(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    locked, now = profiles.lock(tx, profile_ids), tx.now()
    idle = locked.keys() - _open_runs(tx, profile_ids).keys()
    with_work = tx.scalars(select(turns.c.profile_id).where(turns.c.profile_id.in_(idle), _ANY))
    # The end of the open run sets the real time. This one stands in case that end never comes.
    done = idle - set(with_work)
    tx.update_all(
        turns, {id: {"due_at": None if id in done else now + START_WITHIN} for id in locked}
    )
    return ledger.enqueue(tx, [ledger.new(id, Job.MEMORY, now) for id in with_work], now)


def run_now(tx: Transaction, profile: Profile, now: datetime) -> str:
    """Skips any wait, and tries again what was set aside. If a run is open, that is the run."""
    tx.execute(update(unread).where(unread.c.profile_id == profile.id, ~WAITING).values(failures=0))
    turn = {"due_at": now + START_WITHIN, "failures": 0, "agreed": True}
    tx.upsert_all(turns, [{"profile_id": profile.id, **turn}])
    if run_id := _open_runs(tx, [profile.id]).get(profile.id):
        return run_id
    return ledger.enqueue(tx, [ledger.new(profile.id, Job.MEMORY, now, manual=True)], now)[0].id


def next_sources(tx: Transaction, profile_id: int, usual: int, *, newest_first: bool) -> list[str]:
    """Those that have failed come after all others."""
    own = unread.c.profile_id == profile_id
    failures = tx.execute(select(func.min(unread.c.failures)).where(own, WAITING)).scalar()
    if failures is None:
        return []
    order = [unread.c.completed_at, unread.c.source_id]
    length = select(func.length(sources.c.user_text)).where(sources.c.id == unread.c.source_id)
    query = select(unread.c.source_id, length.scalar_subquery())
    query = query.where(own, unread.c.failures == failures)
    query = query.order_by(*(each.desc() if newest_first else each for each in order))
    rows = tx.execute(query.limit(retries.batch_size(usual, failures))).all()
    totals = accumulate(row[1] or 0 for row in rows)
    return [str(row[0]) for row in rows[: max(1, sum(each <= _MOST_CHARACTERS for each in totals))]]


def go_on(tx: Transaction, profile_id: int, now: datetime) -> bool:
    """After a run that did not fail. Says whether there is more to read."""
    return _set_turn(tx, profile_id, now, 0)


def back_off(tx: Transaction, profile_id: int, fault: Fault | None, now: datetime) -> bool:
    so_far = tx.execute(select(turns.c.failures).where(turns.c.profile_id == profile_id)).scalar()
    failures = (so_far or 0) + 1
    return _set_turn(tx, profile_id, now + retries.wait(failures, fault), failures)


def put_off(tx: Transaction, profile_id: int, until: datetime | None) -> None:
    tx.update_all(turns, {profile_id: {"due_at": until}})


def tokens_to_read(tx: Transaction, profile_id: int) -> int:
    """About how many a chat model needs for all that waits."""
    sizes = select(func.count(), func.coalesce(func.sum(func.length(sources.c.user_text)), 0))
    return prompt.tokens_for(*tx.execute(sizes.where(sources.c.id.in_(waiting(profile_id)))).one())


def needs_consent(tx: Transaction, profile_id: int, most_tokens: int) -> bool:
    agreed = tx.scalars(select(turns.c.agreed).where(turns.c.profile_id == profile_id))
    return not any(agreed) and tokens_to_read(tx, profile_id) > most_tokens


def waiting(profile_id: Any) -> Select[int]:
    return select(unread.c.source_id).where(unread.c.profile_id == profile_id, WAITING)


_ANY = exists(waiting(turns.c.profile_id))


def _set_turn(tx: Transaction, profile_id: int, due_at: datetime, failures: int) -> bool:
    more = bool(tx.scalars(waiting(profile_id).limit(1)))
    turn = {"due_at": due_at} if more else {"due_at": None, "agreed": False}
    tx.update_all(turns, {profile_id: {**turn, "failures": failures}})
    return more


def _open_runs(tx: Transaction, profile_ids: Collection[int]) -> dict[int, str]:
    live = {run.profile_id: run.id for run in ledger.live(tx, profile_ids) if run.job is Job.MEMORY}
    claims = select(readings.c.profile_id, readings.c.run_id).where(
        readings.c.closed_at.is_(None), readings.c.profile_id.in_(profile_ids)
    )
    return live | {row.profile_id: row.run_id for row in tx.execute(claims)}


def _unless_due(now: datetime, insert: Insert) -> Insert:
    is_due = turns.c.due_at < now + WRONGLY_AHEAD
    place = {"due_at": case((is_due, turns.c.due_at), else_=insert.excluded.due_at)}
    return insert.on_conflict_do_update(index_elements=[turns.c.profile_id], set_=place)
