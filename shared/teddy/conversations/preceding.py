"""The exchanges that came before a source in its session, by which its words are understood."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ScalarSelect, Text, case, cast, func, select, tuple_

from teddy.contracts.ambient import Source
from teddy.conversations.sources import mark, source_of
from teddy.conversations.tables import sources
from teddy.db.database import Transaction

MOST = 12
_SITTING = timedelta(hours=1)
"""A source from before schema 0006 has no session. The hour before it stands in for one."""


def _ids_before(alike: str) -> ScalarSelect[str]:
    """Found along an index, so that the cost does not grow with the session."""
    other = sources.alias()
    latest = (
        select(other.c.id)
        .where(other.c[alike] == sources.c[alike])
        .where(
            tuple_(other.c.completed_at, other.c.id) < tuple_(sources.c.completed_at, sources.c.id)
        )
        .order_by(other.c.completed_at.desc(), other.c.id.desc())
        .limit(MOST)
        .correlate(sources)
        .subquery()
    )
    return select(func.aggregate_strings(cast(latest.c.id, Text), " ")).scalar_subquery()


_WITH_EARLIER = select(
    sources,
    case(
        (sources.c.session_id.is_(None), _ids_before("profile_id")), else_=_ids_before("session_id")
    ).label("earlier"),
)


def of(tx: Transaction, source_ids: Collection[str]) -> dict[Source, list[Source]]:
    """Each of these sources with those before it, which are shortened and oldest first."""
    shown = (sources.c.id.in_([int(id) for id in source_ids]), ~sources.c.hidden)
    rows = tx.execute(_WITH_EARLIER.where(*shown)).all()
    before = {row.id: [int(id) for id in (row.earlier or "").split()] for row in rows}
    known = {row.id: source_of(row) for row in rows}
    others = {id for ids in before.values() for id in ids} - known.keys()
    more = tx.execute(select(sources).where(tx.among(sources.c.id, others))).all() if others else []
    known |= {row.id: source_of(row) for row in more}
    hidden = {str(row.id) for row in more if row.hidden}
    return {
        known[row.id]: [
            each.shortened()
            for each in sorted((known[id] for id in before[row.id]), key=mark)
            if each.id not in hidden
            if row.session_id or row.completed_at - each.completed_at <= _SITTING
        ]
        for row in rows
    }
