"""What stays of old or forgotten sessions, so that their messages are not taken again."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import delete, exists, select, update

from teddy.contracts.messages import Message
from teddy.contracts.values import FOREVER, LONG_AGO, digest_of_canonical
from teddy.conversations.tables import messages, pruned_sessions, sessions, sources
from teddy.db.database import Transaction
from teddy.profiles.profiles import Profile
from teddy.runs.expiry import Expiry, due

_A_DIGEST = re.compile(r":[0-9a-f]{32}\b|^[0-9a-f]{32}:")
"""As in the ids that Teddy makes itself for messages that have none."""
EXPORTED = "export:"
"""Opens the id of each message in an export of Teddy's own."""
WITHOUT_DATES = "openai:"
"""That format is dated at its import, so only its ids can tell what has come before."""


def horizons(tx: Transaction, profile_id: int, keys: Collection[str]) -> dict[str, datetime]:
    """For each session, up to when its messages have been taken and pruned."""
    by_digest, own = {_digest(key): key for key in keys}, pruned_sessions.c.profile_id == profile_id
    query = select(pruned_sessions).where(own, pruned_sessions.c.key_digest.in_(by_digest))
    found = {by_digest[row.key_digest]: row.until for row in tx.execute(query)} if keys else {}
    return dict.fromkeys(keys, LONG_AGO) | found


def reopen(tx: Transaction, profile_id: int, keys: Collection[str]) -> None:
    """Lets these sessions' messages be taken again."""
    own = pruned_sessions.c.profile_id == profile_id
    tx.execute(
        delete(pruned_sessions).where(
            own, pruned_sessions.c.key_digest.in_([_digest(key) for key in keys])
        )
    )


def remembered(
    tx: Transaction, profile: Profile, came: Sequence[Message], now: datetime
) -> list[Message]:
    """Those that have been neither pruned nor forgotten."""
    later = {each: [each.session] for each in came if each.at > profile.forgotten_by(now)}
    if profile.forgotten_until > LONG_AGO:
        later = {each: [each.session, _of_message(each.session, each.id)] for each in later}
    until = horizons(tx, profile.id, {key for keys in later.values() for key in keys})
    return [
        each
        for each in came
        if each in later and each.at > max(map(until.__getitem__, later[each]))
    ]


def before_forgetting(tx: Transaction, profile_id: int) -> None:
    """A bot may post a forgotten message again, with its id and the present time.

    An id that may be a digest of the text is not kept in any form: it would confirm a guess.
    """
    own = (
        select(sessions.c.key, messages.c.key)
        .join(messages)
        .where(sessions.c.profile_id == profile_id)
    )
    keys = (_of_message(session, id) for session, id in tx.execute(own) if not _A_DIGEST.search(id))
    rows = [
        {"profile_id": profile_id, "key_digest": _digest(key), "until": FOREVER} for key in keys
    ]
    tx.upsert_all(pruned_sessions, rows)


def old_sessions(tx: Transaction, expiry: Expiry) -> int:
    """A route's current session stays, since a birthday's message may still go there."""
    if not (ids := due(tx, sessions.c.id, sessions.c.looked_at, expiry)):
        return 0
    later = sessions.alias().c
    is_replaced = exists().where(
        later.profile_id == sessions.c.profile_id,
        later.route == sessions.c.route,
        later.active_at > sessions.c.active_at,
    )
    over = delete(sessions).where(
        sessions.c.id.in_(ids),
        sessions.c.active_at < expiry.cutoff,
        sessions.c.unanswered.is_(None),
        sessions.c.route.is_(None) | is_replaced,
        ~sessions.c.key.startswith(WITHOUT_DATES),
        ~exists().where(sources.c.session_id == sessions.c.id),
    )
    gone = tx.execute(over.returning(*sessions.c["profile_id", "key", "active_at"])).all()
    rows = [{"profile_id": id, "key_digest": _digest(key), "until": at} for id, key, at in gone]
    tx.upsert_all(pruned_sessions, rows)
    left = update(sessions).where(sessions.c.id.in_(ids))
    tx.execute(left.values(looked_at=tx.now(), secret_traces=""))
    return len(ids)


def _of_message(session: str, id: str) -> str:
    return f"{session}\0{id}"


def _digest(key: str) -> str:
    return digest_of_canonical(key)[:16]
