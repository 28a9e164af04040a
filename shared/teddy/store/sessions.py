"""The agent's sessions, and which of them is current on each route."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select

from teddy.contracts.messages import Message
from teddy.contracts.receipts import Origin
from teddy.rules.pairing import Session
from teddy.store.database import Transaction
from teddy.store.tables.core import sessions


@dataclass(frozen=True, slots=True)
class StoredSession:
    id: int
    session: Session
    unanswered_since: datetime | None


def open_all(
    tx: Transaction, profile_id: int, messages: Sequence[Message]
) -> dict[str, StoredSession]:
    """The sessions that these messages belong to, by key; the new ones are created."""
    openers = {message.session: message for message in reversed(messages)}
    known = _load(tx, profile_id, openers.keys())
    new = [key for key in dict.fromkeys(each.session for each in messages) if key not in known]
    rows = [
        {"profile_id": profile_id, "key": key, **asdict(Session(openers[key].at))} for key in new
    ]
    tx.insert_all(sessions, rows)
    return known | _load(tx, profile_id, new)


def save(tx: Transaction, changed: Mapping[StoredSession, Session], now: datetime) -> None:
    rows = {
        stored.id: {
            **asdict(session),
            "unanswered_since": (stored.unanswered_since or now) if session.unanswered else None,
        }
        for stored, session in changed.items()
    }
    tx.update_all(sessions, rows)


def origins(tx: Transaction, profile_ids: Collection[int]) -> defaultdict[int, list[Origin]]:
    """The current session of each route that the owner has written on, the latest route first."""
    route = (sessions.c.profile_id, sessions.c.route)
    recency = (sessions.c.active_at.desc(), sessions.c.id.desc())
    ranked = (
        select(
            *route,
            sessions.c.key,
            sessions.c.high_water,
            func.row_number().over(partition_by=route, order_by=recency).label("rank"),
            func.max(sessions.c.owner_wrote_at).over(partition_by=route).label("wrote_at"),
            sessions.c.id,
        )
        .where(sessions.c.profile_id.in_(profile_ids), sessions.c.route.is_not(None))
        .subquery()
    )
    current = select(ranked).where(ranked.c.rank == 1, ranked.c.wrote_at.is_not(None))
    found: defaultdict[int, list[Origin]] = defaultdict(list)
    for row in tx.execute(current.order_by(ranked.c.wrote_at.desc(), ranked.c.id.desc())):
        origin = Origin(route=row.route, session=row.key, high_water=row.high_water)
        found[row.profile_id].append(origin)
    return found


def _load(tx: Transaction, profile_id: int, keys: Collection[str]) -> dict[str, StoredSession]:
    if not keys:
        return {}
    query = select(sessions).where(sessions.c.profile_id == profile_id, sessions.c.key.in_(keys))
    return {
        row.key: StoredSession(
            row.id,
            Session(row.active_at, row.route, row.high_water, row.owner_wrote_at, row.unanswered),
            row.unanswered_since,
        )
        for row in tx.execute(query)
    }
