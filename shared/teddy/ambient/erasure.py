"""What retention and `forget` take from Ambient's tables. The profiles are locked."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Text, cast, exists, select, update

from teddy.ambient.batches import OPEN, Closing, close, open_runs
from teddy.ambient.tables import RELEASED_WITH_TEXT, batches, scenes
from teddy.contracts.runs import Reason
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import changes
from teddy.runs.expiry import Expiry, Where, due


def packets(tx: Transaction, now: datetime, *where: Where) -> None:
    """With their digests, by which a guess at the text could be checked."""
    held = update(batches).where(batches.c.packet.is_not(None), *where)
    erased = held.values(packet=None, packet_digest="").returning(batches.c.run_id)
    changes.note(tx, tx.scalars(erased), now)


def packets_that_quote(tx: Transaction, source_ids: Collection[int]) -> None:
    """A packet goes with the first of its sources, however much later it was claimed."""
    gone, now = select(sources).where(sources.c.id.in_(source_ids)).subquery(), tx.now()
    packets(tx, now, batches.c.run_id.in_(select(gone.c.consumed_by)), ~OPEN)
    quoted = exists().where(
        gone.c.profile_id == batches.c.profile_id,
        batches.c.packet.contains('"id":"' + cast(gone.c.id, Text) + '"'),
    )
    theirs = batches.c.profile_id.in_(select(gone.c.profile_id))
    packets(tx, now, RELEASED_WITH_TEXT, theirs, quoted, ~OPEN)


def old_packets(tx: Transaction, expiry: Expiry) -> int:
    """Those whose sources are kept for longer, or went missing some other way."""
    kept = (batches.c.packet.is_not(None), ~OPEN)
    if ids := due(tx, batches.c.run_id, batches.c.claimed_at, expiry, *kept):
        packets(tx, tx.now(), batches.c.run_id.in_(ids))
    return len(ids)


def forget(tx: Transaction, profile: Profile, now: datetime) -> Collection[str]:
    claiming = cancel_claim(tx, profile, now)
    packets(tx, now, batches.c.profile_id == profile.id)
    with_scenes = select(scenes.c.run_id).where(scenes.c.profile_id == profile.id)
    changes.note(tx, tx.scalars(with_scenes), now)
    cadence = profile.cadence.after_import(profile.cadence.newest)
    profiles.save(tx, [replace(profile, cadence=cadence, ambient_due_at=None)])
    return claiming


def cancel_claim(tx: Transaction, profile: Profile, now: datetime) -> Collection[str]:
    claiming = open_runs(tx, [profile.id]).values()
    cancelled = Closing(Reason.EXECUTION_CANCELLED, Reason.EXECUTION_CANCELLED)
    close(tx, dict.fromkeys(claiming, cancelled), now)
    return claiming
