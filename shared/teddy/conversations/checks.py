"""Checks that the stored feeds can be read, and that no source has outlived a `forget`."""

from collections.abc import Iterator

from sqlalchemy import exists

from teddy.contracts.feeds import Feed
from teddy.contracts.findings import Finding, Problem
from teddy.conversations.tables import feeds, sources
from teddy.db.database import Transaction
from teddy.db.rows import wherever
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
