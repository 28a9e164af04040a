"""Which encoder reads and indexes a profile. It follows the owner's language, unless one is set."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, false, select, update

from teddy.contracts.runs import Reason
from teddy.db.database import Transaction
from teddy.db.revisions import refuse_newer
from teddy.language import identify
from teddy.memory.index import indexing
from teddy.memory.index.tables import NONE_CHOSEN, indexes
from teddy.memory.reading import claims, queue
from teddy.memory.tables import statements
from teddy.models import encoders
from teddy.models.encoder_files import BY_NAME, ENGLISH, MULTILINGUAL, Files
from teddy.models.vectors import Sense
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runtime import Runtime
from teddy.settings import Settings

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

_BY_TAG = {files.tag: files for files in BY_NAME.values()}


def of(tx: Transaction, profile_id: int) -> Files:
    return _files(tx, indexes.c.chosen, profile_id)


def loaded(runtime: Runtime, name: str) -> "Encoder | None":
    """The profile's encoder, if that is on this machine."""
    with runtime.db.read() as tx:
        files = of(tx, profiles.get(tx, name).id)
    return encoders.for_memory(runtime.settings, files)


def sense(runtime: Runtime, name: str, query: str) -> Sense | None:
    encoder = loaded(runtime, name) if query.strip() else None
    return encoder.sense(query) if encoder else None


def wanted(tx: Transaction, settings: Settings, profile_id: int) -> Files:
    """It is chosen once its files are here. Until then the other one stands in."""
    if settings.memory_encoder:
        return BY_NAME[settings.memory_encoder]
    return _files(tx, indexes.c.wanted, profile_id)


def heed(
    tx: Transaction, settings: Settings, profile_id: int, messages: Iterable[str], now: datetime
) -> Files:
    """Counts the language of these messages, and gives the encoder. The profile is locked."""
    own = indexes.c.profile_id == profile_id
    english = [identify.is_english(each[:300]) for each in messages]
    least = 1 if encoders.at_hand(settings, MULTILINGUAL) else 2  # One is not worth a download.
    counted = update(indexes).where(own).returning(indexes)
    for row in tx.execute(
        counted.values(
            in_english=indexes.c.in_english + english.count(True),
            not_in_english=indexes.c.not_in_english + english.count(False),
        )
    ).all():
        # The two limits lie far apart, since each change has everything read again.
        if row.not_in_english >= least and 2 * row.not_in_english > row.in_english:
            tx.update_all(indexes, {profile_id: {"wanted": MULTILINGUAL.tag}})
        elif 10 * row.not_in_english < row.in_english:
            tx.update_all(indexes, {profile_id: {"wanted": ENGLISH.tag}})
        _choose(tx, settings, profile_id, now)
    return of(tx, profile_id)


def follow(runtime: Runtime) -> bool:
    """Fetches an encoder that a profile wants, and says whether it changed one over to it."""
    settings, one = runtime.settings, select(indexes.c.profile_id).limit(1)
    with runtime.db.read() as tx:
        ready = tx.scalars(one.where(indexes.c.chosen == NONE_CHOSEN))
        behind = {
            files: tx.scalars(one.where(_lacks(settings, files))) for files in _BY_TAG.values()
        }
    for files, ids in behind.items():
        ready += ids if ids and encoders.fetched(settings, files) else []
    if not ready:
        return False
    with runtime.db.write() as tx:
        refuse_newer(tx)
        changed = [_choose(tx, settings, id, tx.now()) for id in profiles.lock(tx, ready)]
    runtime.nudge(Service.SCHEDULER)
    return any(changed)


def _lacks(settings: Settings, files: Files) -> ColumnElement[bool]:
    """Whether a profile wants this encoder, and has another."""
    has_another = indexes.c.chosen.in_(_BY_TAG.keys() - {files.tag})
    if settings.memory_encoder:
        return has_another if settings.memory_encoder == files.name else false()
    return has_another & (indexes.c.wanted == files.tag)


def suits(tx: Transaction, profile_id: int) -> bool:
    """Whether the encoder in use knows the owner's language, as far as that is known."""
    row = tx.execute(select(indexes).where(indexes.c.profile_id == profile_id)).first()
    return bool(
        row and (row.chosen == MULTILINGUAL.tag or 10 * row.not_in_english <= row.in_english)
    )


def _choose(tx: Transaction, settings: Settings, profile_id: int, now: datetime) -> bool:
    """A new choice has the conversations read again, and the statements related again."""
    files = wanted(tx, settings, profile_id)
    if not encoders.at_hand(settings, files):
        files = of(tx, profile_id)
    own = update(indexes).where(indexes.c.profile_id == profile_id, indexes.c.chosen != files.tag)
    if is_new := bool(tx.execute(own.values(chosen=files.tag)).rowcount):
        indexing.queue_again(tx, profile_id, files.tag, now)
        queue.add_again(tx, profile_id, now)
        for run_id in claims.open_ids(tx, profile_id, reader="embedded"):
            claims.release(tx, run_id, Reason.EXECUTION_CANCELLED, now, failed=False)
            queue.go_on(tx, profile_id, now)
        tx.execute(update(statements).filter_by(profile_id=profile_id).values(vector=None))
    return is_new


def _files(tx: Transaction, column: ColumnElement[int], profile_id: int) -> Files:
    tag = tx.execute(select(column).where(indexes.c.profile_id == profile_id)).scalar()
    return _BY_TAG.get(tag or NONE_CHOSEN, ENGLISH)
