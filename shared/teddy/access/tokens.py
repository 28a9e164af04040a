"""Tokens, found by their digest."""

from datetime import datetime

from sqlalchemy import ColumnElement, delete, or_, select

from teddy.access.tables import tokens
from teddy.contracts.access import Scope, Token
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
        )
        for row in tx.execute(query.order_by(tokens.c.created_at, tokens.c.id))
    ]
