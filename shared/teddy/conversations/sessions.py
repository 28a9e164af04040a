"""The agent's sessions, and which of them is current on each route."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timedelta

from sqlalchemy import func, select

from teddy.contracts.messages import Message
from teddy.contracts.receipts import Origin
from teddy.conversations.rules.pairing import Session
from teddy.conversations.tables import sessions
from teddy.db.database import Transaction

_RECENCY = (sessions.c.active_at.desc(), sessions.c.id.desc())


@dataclass(frozen=True, slots=True)
class StoredSession:
    id: int
    session: Session
    unanswered_since: datetime | None


def open_all(
    tx: Transaction, profile_id: int, messages: Sequence[Message]
) -> dict[str, StoredSession]:
    """The sessions that these messages belong to, by key; the new ones are created."""
    opened_at: dict[str, datetime] = {}
    for message in messages:
        opened_at.setdefault(message.session, message.at)
    return open_keys(tx, profile_id, opened_at)


def open_keys(
    tx: Transaction, profile_id: int, opened_at: Mapping[str, datetime]
) -> dict[str, StoredSession]:
    known = load(tx, profile_id, opened_at.keys())
    new = [key for key in opened_at if key not in known]
    fixed = {"profile_id": profile_id, "looked_at": tx.now() if new else None}
    rows = [{**fixed, "key": key, **asdict(Session(opened_at[key]))} for key in new]
    tx.insert_all(sessions, rows)
    return known | load(tx, profile_id, new)


def save(tx: Transaction, changed: Mapping[StoredSession, Session], now: datetime) -> None:
    rows = {
        stored.id: {
            **asdict(session),
            "unanswered_since": (stored.unanswered_since or now) if session.unanswered else None,
        }
        for stored, session in changed.items()
    }
    tx.update_all(sessions, rows)


def make_current(tx: Transaction, id: int) -> None:
    """For an agent that names a route's current session, which need not be its latest."""
    own = sessions.alias()
    on_its_route = (sessions.c.profile_id == own.c.profile_id, sessions.c.route == own.c.route)
    query = select(sessions.c.id, sessions.c.active_at).where(own.c.id == id, *on_its_route)
    latest = tx.execute(query.order_by(*_RECENCY).limit(1)).one()
    if latest.id != id:
        tx.update_all(sessions, {id: {"active_at": latest.active_at + timedelta.resolution}})


def origins(tx: Transaction, profile_ids: Collection[int]) -> defaultdict[int, list[Origin]]:
    """The current session of each route that the owner has written on, the latest route first."""
    route = (sessions.c.profile_id, sessions.c.route)
    ranked = (
        select(
            *route,
            sessions.c.key,
            sessions.c.high_water,
            func.row_number().over(partition_by=route, order_by=_RECENCY).label("rank"),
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


def load(tx: Transaction, profile_id: int, keys: Collection[str]) -> dict[str, StoredSession]:
    if not keys:
        return {}
    query = select(sessions).where(sessions.c.profile_id == profile_id, sessions.c.key.in_(keys))
    return {
        row.key: StoredSession(
            row.id,
            Session(*(getattr(row, each.name) for each in fields(Session))),
            row.unanswered_since,
        )
        for row in tx.execute(query)
    }
