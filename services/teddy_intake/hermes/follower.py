"""Reading each followed store from where intake left off."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from teddy.contracts.hermes import Feed, Trouble
from teddy.conversations import feeds
from teddy.conversations.feeds import StoredFeed
from teddy.conversations.intake import Taken
from teddy.db.database import Transaction, is_transient
from teddy.errors import NotFound
from teddy.hermes import state
from teddy.hermes.state import Cursor, Store
from teddy.logs import log
from teddy.operations import messages
from teddy.operations.messages import Taking
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runtime import Runtime
from teddy_intake.hermes import parts, taking
from teddy_intake.hermes.parts import Part


class _Overtaken(Exception):
    """The feed was changed, or another worker has read these rows."""


def catch_up_all(runtime: Runtime, names: Iterable[str]) -> None:
    """One bad store holds up no other."""
    for name in names:
        try:
            catch_up(runtime, name)
        except (state.Unavailable, NotFound):
            continue
        except Exception as error:
            if is_transient(error):
                raise
            log.exception("a Hermes store could not be taken in")
            _note_trouble(runtime, name, Trouble.UNREADABLE)


def catch_up(runtime: Runtime, name: str) -> Taken:
    """Raises `Unavailable`, after recording it for status."""
    while not runtime.stopping.is_set():
        with runtime.db.read() as tx:
            stored = feeds.get(tx, profiles.get(tx, name).id)
        if stored is None:
            break
        try:
            with state.opened(state.file_of(stored.feed.home)) as store:
                return _read(runtime, name, store, stored)
        except _Overtaken:
            continue
        except state.Unavailable as error:
            _note_trouble(runtime, name, error.trouble)
            raise
    return Taken()


def _read(runtime: Runtime, name: str, store: Store, stored: StoredFeed) -> Taken:
    start = stored.cursor if store.continues(stored.cursor) else Cursor()
    takings = _takings(runtime, store, stored, start)
    if store.last_row() - start.row >= parts.PART_ROWS:
        return messages.take_backlog(runtime, name, takings)
    return sum((messages.take(runtime, name, each) for each in takings), Taken())


def _takings(runtime: Runtime, store: Store, stored: StoredFeed, start: Cursor) -> Iterator[Taking]:
    expected = stored.cursor
    for part in parts.read(store, stored.feed.chats, start, runtime.db.now):
        yield partial(_take, stored.feed, expected, part)
        expected = part.end
        if runtime.stopping.is_set():
            return


def _take(
    feed: Feed, expected: Cursor, part: Part, tx: Transaction, profile: Profile, now: datetime
) -> tuple[Profile, Taken]:
    if feeds.get(tx, profile.id) != StoredFeed(profile.id, feed, expected):
        raise _Overtaken
    feeds.advance(tx, profile.id, part.end, now if part.is_last else None)
    return taking.take(part, feed.since, tx, profile, now)


def _note_trouble(runtime: Runtime, name: str, trouble: Trouble) -> None:
    with runtime.db.write() as tx:
        feeds.note_trouble(tx, profiles.get(tx, name, lock=True).id, trouble)
