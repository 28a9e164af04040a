"""Replies that wait for a question which is still on its way."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete

from teddy.contracts.messages import Message, Role
from teddy.conversations.tables import early_replies
from teddy.db.database import Transaction


def hold(tx: Transaction, profile_id: int, replies: Sequence[Message], now: datetime) -> None:
    rows = [
        {
            "profile_id": profile_id,
            "text": reply.text,
            "arrived_at": now,
            **reply.model_dump(include={"session", "position", "at"}),
        }
        for reply in replies
    ]
    tx.insert_all(early_replies, rows)


def take(tx: Transaction, profile_id: int, session: str, after: int) -> list[Message]:
    held = delete(early_replies).filter_by(profile_id=profile_id, session=session)
    rows = tx.execute(held.where(early_replies.c.position > after).returning(*early_replies.c))
    return [
        Message(
            id=str(row.id),
            session=session,
            role=Role.ASSISTANT,
            text=row.text,
            at=row.at,
            position=row.position,
        )
        for row in rows
    ]
