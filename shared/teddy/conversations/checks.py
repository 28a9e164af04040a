"""Checks that the stored feeds can be read, and that no source is doubled or was to be gone."""

from collections.abc import Iterator

from sqlalchemy import exists, func, select

from teddy.contracts.feeds import Feed
from teddy.contracts.findings import Finding, Problem
from teddy.contracts.relay import RELAYED
from teddy.conversations import tombstones
from teddy.conversations.tables import feeds, messages, sessions, sources
from teddy.db.database import Transaction
from teddy.db.rows import finding, wherever
from teddy.profiles.tables import profiles
from teddy.runs.checks import invalid_settings


def findings(tx: Transaction) -> Iterator[Finding]:
    yield from invalid_settings(tx, feeds.c.profile_id, Feed)
    older = exists().where(
        profiles.c.id == sources.c.profile_id,
        profiles.c.forgotten_until > sources.c.arrived_at,
        profiles.c.forgotten_until > sources.c.completed_at,
    )
    yield from wherever(tx, Problem.SOURCE_UNFORGOTTEN, sources, older)
    for profile_id in tombstones.returned(tx):
        yield finding(Problem.ERASED_RETURNED, sources, profile_id, None)

    ids = select(func.count()).where(messages.c.session_id == sessions.c.id).scalar_subquery()
    turns = select(func.count()).where(sources.c.session_id == sessions.c.id).scalar_subquery()
    is_relayed = sessions.c.key.startswith(RELAYED)
    yield from wherever(tx, Problem.TURN_DOUBLED, sessions, is_relayed, 2 * turns > ids)
