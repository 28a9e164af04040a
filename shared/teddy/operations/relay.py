"""Teddy's side of a relayed chat: whose it is, what it may cost, and recording its turn."""

import secrets
from datetime import timedelta
from difflib import SequenceMatcher

from sqlalchemy import select

from teddy.access import tokens
from teddy.contracts.access import Grant
from teddy.contracts.messages import Message, Role
from teddy.contracts.relay import RELAYED, Asker, Question
from teddy.contracts.runs import Job
from teddy.contracts.values import digest
from teddy.conversations.tables import sessions, sources
from teddy.errors import Busy
from teddy.models.chat import Usage
from teddy.operations import erasing, messages
from teddy.profiles import profiles
from teddy.runs import spending
from teddy.runtime import Runtime

_EDITED_WITHIN, _ALIKE, _COMPARED = timedelta(hours=1), 0.6, 1_000
_TELLS_CHATS_APART = 80
"""Two chats may well open with the same shorter exchange."""


def is_the_owners(runtime: Runtime, grant: Grant, asker: Asker) -> bool:
    """A token is one person's: the one for whom it was made, or else the first who is named."""
    if not ((person := grant.person) or asker.names):
        return True
    if not person and asker.may_claim and grant.token_id:
        with runtime.db.write() as tx:
            person = tokens.claim(tx, grant.token_id, asker.names)
    return not person.isdisjoint(tokens.digests(asker.names))


def reserve(runtime: Runtime, name: str) -> str:
    """Gives the id under which the call is charged. Only a budget makes it wait for a lock."""
    id, settings = f"chat-{secrets.token_hex(12)}", runtime.settings
    with runtime.db.read() as tx:
        budget = spending.budget_of(settings, profiles.get(tx, name))
    if budget is not None or settings.daily_tokens is not None:
        with runtime.db.write() as tx:
            profile, now = profiles.get(tx, name, lock=True), tx.now()
            until = spending.reserve(tx, settings, profile, id, Job.CHAT, now)
        if until:
            cause = "the day's tokens are used up; for more, raise `daily_tokens`"
            raise Busy(cause, retry_after=int((until - now).total_seconds()) + 1)
    return id


def charge(runtime: Runtime, name: str, call_id: str, usage: Usage) -> None:
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        spending.charge(tx, profile.id, call_id, Job.CHAT, usage, tx.now())


def record(runtime: Runtime, name: str, question: Question, answer: str) -> None:
    """A turn is known by all that the owner has said in its chat, so a new answer adds none.

    With no id, a chat is known by its first message, and that is new again on another day.
    """
    now, said = runtime.db.now(), [*question.earlier, question.text]
    session = f"{RELAYED}{digest(question.chat_id or said[0])[:24]}"
    key = digest([said, "" if question.earlier or question.chat_id else str(now.date())])[:32]
    edited = _edited_source(runtime, name, session, question)
    turn = [
        Message(id=f"{key}:{role}", session=session, role=role, text=text, at=now)
        for role, text in ((Role.USER, question.text), (Role.ASSISTANT, answer))
    ]
    if messages.post(runtime, name, turn).sources_added and edited:
        erasing.source(runtime, name, edited)


def _edited_source(runtime: Runtime, name: str, session: str, question: Question) -> str | None:
    """The chat's latest exchange, if the question stands in its place and says nearly the same."""
    with runtime.db.read() as tx:
        own = (sessions.c.profile_id == profiles.get(tx, name).id, sessions.c.key == session)
        query = (
            select(sources)
            .join(sessions, sessions.c.id == sources.c.session_id)
            .where(*own)
            .order_by(sources.c.id.desc())
        )
        stored, now = tx.execute(query.limit(2)).all(), tx.now()
    if not stored or stored[0].hidden or stored[0].completed_at < now - _EDITED_WITHIN:
        return None
    latest, *before = stored
    if [each.user_text for each in before] != list(question.earlier[-1:]):
        return None
    is_this_chat = question.chat_id or any(
        each.assistant_text == question.last_answer
        and len("".join([*question.earlier, question.last_answer])) >= _TELLS_CHATS_APART
        for each in before
    )
    likeness = SequenceMatcher(None, latest.user_text[:_COMPARED], question.text[:_COMPARED])
    is_gone = latest.user_text not in question.earlier
    return str(latest.id) if is_this_chat and is_gone and likeness.ratio() >= _ALIKE else None
