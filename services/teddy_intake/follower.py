"""Reading each followed store from where intake left off."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from teddy.agents import registry
from teddy.agents.store import Part, Store, StoreUnavailable
from teddy.contracts.feeds import Trouble
from teddy.conversations import feeds
from teddy.conversations.feeds import StoredFeed
from teddy.conversations.intake import IntakeStep, Taken
from teddy.db.database import Transaction, is_transient
from teddy.errors import Conflict, NotFound
from teddy.logs import log
from teddy.operations import messages
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runtime import Runtime


class _Overtaken(Exception):
    """The feed was changed, or another worker has read this part."""


def try_to_catch_up(runtime: Runtime, name: str, agent: str) -> bool:
    """Says whether it did. One bad store must hold up no other."""
    try:
        catch_up(runtime, name, agent)
        return True
    except (StoreUnavailable, NotFound):
        pass
    except Conflict as error:  # Status says that intake is behind, and nothing is lost.
        log.warning("an agent's store waits", extra={"advice": str(error)})
    except Exception as error:
        if is_transient(error):
            raise
        log.exception("an agent's store could not be taken in")
        _note_trouble(runtime, name, agent, Trouble.UNREADABLE)
    return False


def catch_up(runtime: Runtime, name: str, agent: str) -> Taken:
    """Raises `StoreUnavailable`, after recording it for status."""
    reader = registry.get(agent)
    while not runtime.stopping.is_set():
        with runtime.db.read() as tx:
            stored = feeds.get(tx, profiles.get(tx, name).id, agent)
        if stored is None:
            break
        try:
            with reader.open(reader.store_in(stored.feed.home)) as store:
                return _read(runtime, name, store, stored)
        except _Overtaken:
            continue
        except StoreUnavailable as error:
            _note_trouble(runtime, name, agent, error.trouble)
            raise
    return Taken()


def _read(runtime: Runtime, name: str, store: Store, stored: StoredFeed) -> Taken:
    takings = _takings(runtime, store, stored)
    if store.has_backlog(stored.cursor):
        return messages.take_backlog(runtime, name, takings)
    return sum((messages.take(runtime, name, each) for each in takings), Taken())


def _takings(runtime: Runtime, store: Store, stored: StoredFeed) -> Iterator[IntakeStep]:
    expected = stored
    for part in store.parts(stored.feed.chats, stored.feed.since, stored.cursor, runtime.db.now):
        yield partial(_take, expected, part)
        expected = replace(expected, cursor=part.cursor)
        if runtime.stopping.is_set():
            return


def _take(
    expected: StoredFeed, part: Part, tx: Transaction, profile: Profile, now: datetime
) -> tuple[Profile, Taken]:
    if feeds.get(tx, profile.id, expected.agent) != expected:
        raise _Overtaken
    feeds.advance(tx, profile.id, expected.agent, part.cursor, now if part.is_last else None)
    return part.take(tx, profile, now)


def _note_trouble(runtime: Runtime, name: str, agent: str, trouble: Trouble) -> None:
    with runtime.db.write() as tx:
        feeds.note_trouble(tx, profiles.get(tx, name, lock=True).id, agent, trouble)
