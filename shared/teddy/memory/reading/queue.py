"""The sources that wait to be read, and each profile's turn. The profiles are locked."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial
from itertools import accumulate
from typing import Any

from sqlalchemy import Select, case, delete, exists, false, func, literal, select, true, update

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
from teddy.settings import Settings

_MOST_CHARACTERS = 100_000
"""Of the owner's, in one claim."""
WAITING = unread.c.failures < retries.MOST_FAILURES


def add(
    tx: Transaction,
    profile_id: int,
    added: Sequence[Mark],
    now: datetime,
    reader: str | None = None,
) -> None:
    rows = [
        {"source_id": id, "profile_id": profile_id, "completed_at": at, "failures": 0}
        for at, id in added
    ]
    tx.upsert_all(unread, rows)
    turn = {"profile_id": profile_id, "due_at": now, "failures": 0, "reader": reader}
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
    turn: dict[str, object] = {"due_at": now + START_WITHIN, "failures": 0, "agreed": True}
    turn["reader"] = profile.settings.memory.reader
    tx.upsert_all(turns, [{"profile_id": profile.id, **turn}])
    if run_id := _open_runs(tx, [profile.id]).get(profile.id):
        return run_id
    return ledger.enqueue(tx, [ledger.new(profile.id, Job.MEMORY, now, manual=True)], now)[0].id


def add_again(tx: Transaction, profile_id: int, now: datetime) -> None:
    """Queues every source that has been read."""
    queued = exists().where(unread.c.source_id == sources.c.id)
    read = select(*sources.c["id", "profile_id", "completed_at"], literal(0), true())
    read = read.where(sources.c.profile_id == profile_id, ~sources.c.hidden, ~queued)
    columns = ["source_id", "profile_id", "completed_at", "failures", "again"]
    tx.execute(unread.insert().from_select(columns, read))
    if tx.scalars(waiting(profile_id).limit(1)):
        add(tx, profile_id, [], now)


def drop_rereading(tx: Transaction, profile_id: int) -> None:
    """A chat model is sent no conversation that has been read already."""
    tx.execute(delete(unread).where(unread.c.profile_id == profile_id, unread.c.again))


def choose_reader(tx: Transaction, profile: Profile, now: datetime) -> None:
    turn = {"profile_id": profile.id, "failures": 0, "reader": profile.settings.memory.reader}
    tx.upsert_all(turns, [turn])
    go_on(tx, profile.id, now)


def reader_of(settings: Settings, profile: Profile) -> str:
    """The installation can turn Memory off for all, and may have no chat model."""
    chosen = profile.settings.memory.reader
    is_usable = settings.memory_reader != "off" and (settings.model_url or chosen == "embedded")
    return chosen if chosen and is_usable else settings.memory_reader


def read_by_model(settings: Settings, profile_id: Any) -> Select[int]:
    """Has a row if `reader_of` is the chat model."""
    chosen = func.coalesce(turns.c.reader, settings.memory_reader) == "endpoint"
    own = select(turns.c.profile_id).where(turns.c.profile_id == profile_id)
    return own.where(chosen if settings.model_url else false()).correlate_except(turns)


def read_here(settings: Settings, profile_id: Any) -> Select[int]:
    """The sources that the embedded reader is about to read."""
    fresh = select(unread.c.source_id).where(unread.c.profile_id == profile_id)
    return fresh.where(unread.c.failures == 0, ~exists(read_by_model(settings, profile_id)))


def newest(tx: Transaction, profile_id: int, usual: int) -> list[str]:
    query, most = _next(tx, profile_id, usual)
    order = (unread.c.completed_at.desc(), unread.c.source_id.desc())
    rows = tx.execute(query.order_by(*order).limit(most)).all()
    totals = accumulate(row.length for row in rows)
    return [str(row.id) for row in rows[: max(1, sum(n <= _MOST_CHARACTERS for n in totals))]]


def oldest_sessions(tx: Transaction, profile_id: int, usual: int) -> list[list[str]]:
    """The ids of each one's unread sources. Only the first may be cut short."""
    query, most = _next(tx, profile_id, usual)
    query = query.order_by(unread.c.completed_at, unread.c.source_id).limit(most)
    found: list[list[str]] = []
    for session_id in dict.fromkeys(row.session_id for row in tx.execute(query).all()):
        ids = [str(row.id) for row in tx.execute(query.where(sources.c.session_id == session_id))]
        if sum(map(len, found)) + len(ids) > most:
            break
        found.append(ids)
    return found


def _next(tx: Transaction, profile_id: int, usual: int) -> tuple[Select[int, int, int], int]:
    """Those that have failed come after all others, and fewer at once."""
    own = unread.c.profile_id == profile_id
    failures = tx.execute(select(func.min(unread.c.failures)).where(own, WAITING)).scalar() or 0
    length = func.length(sources.c.user_text).label("length")
    query = select(sources.c.id, sources.c.session_id, length).join_from(unread, sources)
    return query.where(own, unread.c.failures == failures), retries.batch_size(usual, failures)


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
    new = waiting(profile_id).where(~unread.c.again)
    shown = sources.c.user_text + func.substr(sources.c.assistant_text, 1, prompt.REPLY_LENGTH)
    sizes = select(func.count(), func.coalesce(func.sum(func.length(shown)), 0))
    return prompt.tokens_for(*tx.execute(sizes.where(sources.c.id.in_(new))).one())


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
