"""Source records, and the claims on them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, func, or_, select, tuple_, update

from teddy.contracts.ambient import Source
from teddy.contracts.recall import InConversation
from teddy.contracts.values import FOREVER, LONG_AGO, Mark
from teddy.conversations.rules.pairing import Exchange
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.db.sets import split
from teddy.errors import NotFound
from teddy.profiles.tables import profiles
from teddy.runs.rules.claims import StoredSource

Keep = Literal["forever"] | timedelta | None
"""None leaves it to the installation."""

_ORDER = tuple_(sources.c.completed_at, sources.c.id)
_SHOWN = ~sources.c.hidden
_PAST_WATERMARK = (
    (tuple_(profiles.c.watermark_at, profiles.c.watermark_id) < _ORDER)
    & ~sources.c.passed_over
    & _SHOWN
)
_UNCONSUMED = sources.c.consumed_by.is_(None)


@dataclass(slots=True)
class Backlog:
    newest: list[Source] = field(default_factory=list)
    """Oldest first."""
    total: int = 0


def mark(source: Source) -> Mark:
    return Mark(source.completed_at, int(source.id))


def add(
    tx: Transaction,
    profile_id: int,
    exchanges: Sequence[tuple[int, Exchange]],
    now: datetime,
    keep: Keep = None,
    *,
    passed_over: bool = False,
) -> list[Mark]:
    """Each exchange comes with the id of its session."""
    rows = [
        {
            "profile_id": profile_id,
            "session_id": session_id,
            "completed_at": exchange.completed_at,
            "arrived_at": now,
            "kept_until": _kept_until(now, keep),
            "user_text": exchange.user,
            "assistant_text": exchange.assistant,
            "passed_over": passed_over,
        }
        for session_id, exchange in exchanges
    ]
    ids = tx.add_all(sources, rows)
    return [Mark(each.completed_at, id) for (_, each), id in zip(exchanges, ids, strict=True)]


def keep_for(tx: Transaction, profile_id: int, keep: Keep) -> None:
    """Gives the sources that are stored already a new time to go."""
    rows = tx.execute(
        select(sources.c.id, sources.c.arrived_at).where(sources.c.profile_id == profile_id)
    )
    tx.update_all(sources, {id: {"kept_until": _kept_until(at, keep)} for id, at in rows.all()})


def claimable(
    tx: Transaction, profile_ids: Collection[int], most: int
) -> defaultdict[int, Backlog]:
    return _backlogs(tx, profile_ids, most, _PAST_WATERMARK & _UNCONSUMED)


def latest(tx: Transaction, profile_id: int, most: int) -> list[Source]:
    return _backlogs(tx, [profile_id], most, _SHOWN)[profile_id].newest


def get(
    tx: Transaction, ids: Collection[str], held_by: Collection[str] = ()
) -> dict[str, StoredSource]:
    """The sources with these ids, and all that these runs hold, shortened as in a packet."""
    query = select(sources).where(
        or_(tx.among(sources.c.id, numbers(ids)), tx.among(sources.c.claimed_by, held_by))
    )
    return {
        str(row.id): StoredSource(
            source_of(row).shortened(), row.profile_id, row.claimed_by, bool(row.consumed_by)
        )
        for row in tx.execute(query)
    }


def whole(tx: Transaction, ids: Collection[str]) -> list[Source]:
    """Oldest first, as in all the lists here."""
    query = select(sources).where(tx.among(sources.c.id, numbers(ids))).order_by(*_ORDER.clauses)
    return [source_of(row) for row in tx.execute(query)]


def shown(tx: Transaction, profile_id: int, ids: Collection[str]) -> list[Source]:
    """Shortened, and without those that are hidden or another profile's."""
    own = (sources.c.profile_id == profile_id, sources.c.id.in_(numbers(ids)), _SHOWN)
    rows = tx.execute(select(sources).where(*own).order_by(*_ORDER.clauses)) if ids else ()
    return [source_of(row).shortened() for row in rows]


def shown_row(tx: Transaction, profile_id: int, id: str) -> Row[*tuple[Any, ...]]:
    own = (sources.c.profile_id == profile_id, sources.c.id.in_(numbers([id])), _SHOWN)
    if (row := tx.execute(select(sources).where(*own)).first()) is None:
        raise NotFound("there is no such exchange; it may have been erased")
    return row


def in_conversation(tx: Transaction, profile_id: int, id: str, most: int) -> InConversation:
    row = shown_row(tx, profile_id, id)
    beside = select(sources).filter_by(profile_id=profile_id, session_id=row.session_id)
    beside, place = beside.where(_SHOWN).limit(most), (row.completed_at, row.id)
    before = beside.where(place > _ORDER).order_by(*(each.desc() for each in _ORDER.clauses))
    after = beside.where(place < _ORDER).order_by(*_ORDER.clauses)
    return InConversation(
        source=source_of(row),
        before=[source_of(each).shortened() for each in tx.execute(before)][::-1],
        after=[source_of(each).shortened() for each in tx.execute(after)],
    )


def kept(tx: Transaction, profile_id: int, ids: Collection[str], *, hidden_too: bool) -> list[int]:
    own = select(sources.c.id).where(sources.c.profile_id == profile_id, _SHOWN | hidden_too)
    parts = split(sorted(numbers(ids)), 5_000)
    return [id for some in parts for id in tx.scalars(own.where(sources.c.id.in_(some)))]


def of_session(tx: Transaction, session_id: int) -> list[int]:
    own = select(sources.c.id).where(sources.c.session_id == session_id)
    return tx.scalars(own.order_by(*_ORDER.clauses))


def numbers(ids: Collection[str]) -> list[int]:
    """Without those that can be no source's."""
    return [int(id) for id in ids if id.isdecimal() and len(id) < 19]


def claim(tx: Transaction, claims: Mapping[str, Sequence[Source]]) -> None:
    rows = {
        int(each.id): {"claimed_by": run} for run, claimed in claims.items() for each in claimed
    }
    tx.update_all(sources, rows)


def release(tx: Transaction, run_ids: Collection[str]) -> None:
    if run_ids:
        tx.execute(
            update(sources).where(tx.among(sources.c.claimed_by, run_ids)).values(claimed_by=None)
        )


def consume(tx: Transaction, run_ids: Collection[str]) -> None:
    if run_ids:
        held = update(sources).where(tx.among(sources.c.claimed_by, run_ids))
        tx.execute(held.values(consumed_by=sources.c.claimed_by, claimed_by=None))


def count(tx: Transaction, profile_id: int, arrived_before: datetime | None = None) -> int:
    older = [sources.c.arrived_at < arrived_before] if arrived_before else []
    query = select(func.count()).where(sources.c.profile_id == profile_id, *older)
    return tx.execute(query).scalar() or 0


def latest_time(tx: Transaction, profile_id: int) -> datetime:
    query = select(func.max(sources.c.completed_at)).where(sources.c.profile_id == profile_id)
    return tx.execute(query).scalar() or LONG_AGO


def tally(tx: Transaction, profile_id: int) -> tuple[int, int]:
    """How many sources wait for a scene, and how many the watermark has passed over."""
    query = (
        select(func.count().filter(_PAST_WATERMARK), func.count().filter(~_PAST_WATERMARK))
        .select_from(sources.join(profiles))
        .where(sources.c.profile_id == profile_id, _UNCONSUMED)
    )
    waiting, passed_over = tx.execute(query).one()
    return waiting, passed_over


def _backlogs(
    tx: Transaction, profile_ids: Collection[int], most: int, eligible: ColumnElement[bool]
) -> defaultdict[int, Backlog]:
    newest_first = (sources.c.completed_at.desc(), sources.c.id.desc())
    ranked = (
        select(
            sources.c.id,
            func.row_number()
            .over(partition_by=sources.c.profile_id, order_by=newest_first)
            .label("rank"),
            func.count().over(partition_by=sources.c.profile_id).label("total"),
        )
        .join_from(profiles, sources)
        .where(tx.among(profiles.c.id, profile_ids), eligible)
        .subquery()
    )
    query = (
        select(sources, ranked.c.total)
        .join_from(ranked, sources, sources.c.id == ranked.c.id)
        .where(ranked.c.rank <= most)
        .order_by(ranked.c.rank.desc())
    )
    backlogs: defaultdict[int, Backlog] = defaultdict(Backlog)
    for row in tx.execute(query):
        backlogs[row.profile_id].newest.append(source_of(row).shortened())
        backlogs[row.profile_id].total = row.total
    return backlogs


def _kept_until(arrived_at: datetime, keep: Keep) -> datetime | None:
    return FOREVER if keep == "forever" else arrived_at + keep if keep else None


def source_of(row: Row[*tuple[Any, ...]]) -> Source:
    return Source(
        id=str(row.id),
        completed_at=row.completed_at,
        user=row.user_text,
        assistant=row.assistant_text,
    )


def hide(tx: Transaction, profile_id: int, ids: Collection[str], *, hidden: bool = True) -> None:
    """A hidden source is in no recall, context, brief or export."""
    own = update(sources).where(sources.c.profile_id == profile_id)
    tx.execute(own.where(tx.among(sources.c.id, numbers(ids))).values(hidden=hidden))
