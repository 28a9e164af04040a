"""Tokens, found by their digest."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from teddy.access.tables import tokens
from teddy.contracts.access import Scope, Token
from teddy.contracts.values import digest, storable
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles


def add(tx: Transaction, token: Token, profile_id: int | None, digest: str) -> None:
    row = token.model_dump(include={"id", "label", "created_at", "expires_at"})
    stored = {"profile_id": profile_id, "digest": digest, "scopes": " ".join(token.scopes)}
    tx.insert_all(tokens, [row | stored])


def with_digest(tx: Transaction, digest: str, now: datetime) -> Token | None:
    return _valid(tx, tokens.c.digest == digest, now)


def with_id(tx: Transaction, token_id: str, now: datetime) -> Token | None:
    return _valid(tx, tokens.c.id == token_id, now)


def of_profile(tx: Transaction, profile_id: int | None) -> list[Token]:
    """Oldest first, the expired ones too."""
    return _where(tx, tokens.c.profile_id == profile_id)


def page(tx: Transaction, limit: int, skipped: int) -> list[Token]:
    """Of every profile and of none, the newest first."""
    newest = select(tokens.c.id).order_by(tokens.c.created_at.desc(), tokens.c.id.desc())
    return _where(tx, tokens.c.id.in_(tx.scalars(newest.limit(limit).offset(skipped))))[::-1]


def remove(tx: Transaction, token_id: str, profile_id: int | None) -> bool:
    """With a profile, only a token of that profile's. Its logins go with it."""
    removal = delete(tokens).where(tokens.c.id == token_id)
    if profile_id is not None:
        removal = removal.where(tokens.c.profile_id == profile_id)
    return token_id.isprintable() and tx.execute(removal).rowcount == 1


def claim(tx: Transaction, token_id: str, names: Collection[str]) -> frozenset[str]:
    """Makes the token this person's, unless it is somebody's. Says whose it is."""
    person = func.coalesce(tokens.c.person, " ".join(digests(names)))
    claimed = update(tokens).filter_by(id=token_id).values(person=person)
    return frozenset("".join(tx.scalars(claimed.returning(tokens.c.person))).split())


def digests(names: Collection[str]) -> list[str]:
    return [digest(storable(name).strip().lower()) for name in names]


def _valid(tx: Transaction, which: ColumnElement[bool], now: datetime) -> Token | None:
    unexpired = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now)
    return next(iter(_where(tx, which & unexpired)), None)


def _where(tx: Transaction, which: ColumnElement[bool]) -> list[Token]:
    query = select(tokens, profiles.c.name).outerjoin(profiles).where(which)
    return [
        Token(
            id=row.id,
            profile=row.name,
            scopes=[scope for scope in Scope if scope in row.scopes.split()],
            label=row.label,
            created_at=row.created_at,
            expires_at=row.expires_at,
            person=frozenset((row.person or "").split()),
        )
        for row in tx.execute(query.order_by(tokens.c.created_at, tokens.c.id))
    ]
