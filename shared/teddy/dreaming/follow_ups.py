"""The follow-ups that a writer has booked. One may outlive its sources."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import ColumnExpressionArgument, delete, select

from teddy.contracts.ambient import LORE_LENGTH, Source
from teddy.db.database import Transaction
from teddy.dreaming import exchanges
from teddy.dreaming.rules.occasions import LINGERS
from teddy.dreaming.tables import follow_ups
from teddy.memory.rules.secrets import holds_secret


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
    secret = any(holds_secret(source.user) for source in cited)
    row = {
        "run_id": run_id,
        "profile_id": profile_id,
        "due_at": due_at,
        "source_ids": json.dumps(ids),
        "text": None if secret else _quote(cited),
        "said_at": cited[-1].completed_at,
    }
    tx.insert_all(follow_ups, [row])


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


def remove_citing(tx: Transaction, profile_id: int, source_ids: Collection[str]) -> None:
    rows = tx.execute(select(follow_ups).where(follow_ups.c.profile_id == profile_id))
    remove(tx, [row.run_id for row in rows if set(json.loads(row.source_ids)) & {*source_ids}])


def _select(
    tx: Transaction, now: datetime, *where: ColumnExpressionArgument[bool]
) -> defaultdict[int, list[FollowUp]]:
    """Without those that have lapsed, that rest on a hidden source, or of which no word is left."""
    query = select(follow_ups).where(*where, follow_ups.c.due_at >= now - LINGERS)
    rows = tx.execute(query.order_by(follow_ups.c.due_at, follow_ups.c.run_id)).all()
    cited = {row.run_id: tuple(json.loads(row.source_ids)) for row in rows}
    hidden = exchanges.hidden(tx, {id for ids in cited.values() for id in ids})
    found: defaultdict[int, list[FollowUp]] = defaultdict(list)
    for row in (row for row in rows if hidden.isdisjoint(cited[row.run_id])):
        follow_up = FollowUp(row.run_id, row.due_at, cited[row.run_id], row.text, row.said_at)
        if row.text is not None:
            found[row.profile_id].append(follow_up)
        elif kept := exchanges.get(tx, row.profile_id, follow_up.source_ids):
            quoted = replace(follow_up, text=_quote(kept), said_at=kept[-1].completed_at)
            found[row.profile_id].append(quoted)
    return found


def _quote(cited: Sequence[Source]) -> str:
    whole = " … ".join(" ".join(source.user.split()) for source in cited)
    return whole if len(whole) <= LORE_LENGTH else f"{whole[: LORE_LENGTH - 1]}…"
