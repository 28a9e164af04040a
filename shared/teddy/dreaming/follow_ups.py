"""The follow-ups that a writer has booked. Each goes with its sources."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnExpressionArgument, delete, select

from teddy.contracts.ambient import LORE_LENGTH, Source
from teddy.conversations.sources import shown
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.dreaming.rules.occasions import LINGERS
from teddy.dreaming.tables import follow_ups


@dataclass(frozen=True, slots=True)
class FollowUp:
    run_id: str
    due_at: datetime
    source_ids: tuple[str, ...]
    text: str = field(repr=False)
    """The start of the owner's words."""
    said_at: datetime


def book(
    tx: Transaction, profile_id: int, run_id: str, due_at: datetime, cited: Sequence[Source]
) -> None:
    """It takes the place of an earlier one on the same sources, which a writer may see again."""
    ids = [source.id for source in cited]
    same = (follow_ups.c.profile_id == profile_id, follow_ups.c.source_ids == json.dumps(ids))
    tx.execute(delete(follow_ups).where(*same))
    row = {"run_id": run_id, "profile_id": profile_id, "due_at": due_at}
    tx.insert_all(follow_ups, [row | {"source_ids": json.dumps(ids)}])


def due(
    tx: Transaction, profile_ids: Collection[int], now: datetime
) -> defaultdict[int, list[FollowUp]]:
    """Earliest first."""
    return _select(tx, now, follow_ups.c.profile_id.in_(profile_ids), follow_ups.c.due_at <= now)


def booked(tx: Transaction, profile_id: int, now: datetime) -> list[FollowUp]:
    return _select(tx, now, follow_ups.c.profile_id == profile_id)[profile_id]


def remove(tx: Transaction, run_ids: Collection[str]) -> None:
    if run_ids:
        tx.execute(delete(follow_ups).where(follow_ups.c.run_id.in_(run_ids)))


def remove_with_sources(tx: Transaction, source_ids: Collection[int]) -> None:
    owners = select(sources.c.profile_id).where(sources.c.id.in_(source_ids))
    rows = tx.execute(select(follow_ups).where(follow_ups.c.profile_id.in_(owners)))
    gone = set(map(str, source_ids))
    remove(tx, [row.run_id for row in rows if not gone.isdisjoint(json.loads(row.source_ids))])


def _select(
    tx: Transaction, now: datetime, *where: ColumnExpressionArgument[bool]
) -> defaultdict[int, list[FollowUp]]:
    """Without those that have lapsed, or that rest on a source which is hidden or gone."""
    query = select(follow_ups).where(*where, follow_ups.c.due_at >= now - LINGERS)
    found: defaultdict[int, list[FollowUp]] = defaultdict(list)
    for row in tx.execute(query.order_by(follow_ups.c.due_at, follow_ups.c.run_id)).all():
        ids = tuple(json.loads(row.source_ids))
        if len(kept := shown(tx, row.profile_id, ids)) == len(ids) > 0:
            follow_up = FollowUp(row.run_id, row.due_at, ids, _quote(kept), kept[-1].completed_at)
            found[row.profile_id].append(follow_up)
    return found


def _quote(cited: Sequence[Source]) -> str:
    whole = " … ".join(" ".join(source.user.split()) for source in cited)
    return whole if len(whole) <= LORE_LENGTH else f"{whole[: LORE_LENGTH - 1]}…"
