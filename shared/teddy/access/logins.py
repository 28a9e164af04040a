"""One-time links and dashboard cookies, found by their digest."""

from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select

from teddy.access.tables import logins
from teddy.db.database import Transaction


class Kind(StrEnum):
    LINK = auto()
    COOKIE = auto()


class Login(NamedTuple):
    token_id: str | None
    """None for the admin's."""
    expires_at: datetime


def add(tx: Transaction, kind: Kind, digest: str, login: Login, now: datetime) -> None:
    """Also clears out the expired ones, so the table needs no other upkeep."""
    tx.execute(delete(logins).where(logins.c.expires_at <= now))
    tx.insert_all(logins, [{"digest": digest, "kind": kind, **login._asdict()}])


def find(tx: Transaction, kind: Kind, digest: str, now: datetime) -> Login | None:
    row = tx.execute(select(*logins.c[*Login._fields]).where(_valid(kind, digest, now))).first()
    return Login(*row) if row else None


def take(tx: Transaction, kind: Kind, digest: str, now: datetime) -> Login | None:
    """Of two that race for a login, one gets it."""
    removal = delete(logins).where(_valid(kind, digest, now))
    row = tx.execute(removal.returning(*logins.c[*Login._fields])).first()
    return Login(*row) if row else None


def _valid(kind: Kind, digest: str, now: datetime) -> ColumnElement[bool]:
    return (logins.c.digest == digest) & (logins.c.kind == kind) & (logins.c.expires_at > now)
