"""OpenClaw's store, as following and importing read it."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import ValidationError

from teddy.agents.store import Part
from teddy.contracts.feeds import DirectChat
from teddy.contracts.messages import Message, Role
from teddy.contracts.values import digest_of_canonical
from teddy.conversations import intake
from teddy.conversations.import_records import Skip, Skipped
from teddy.conversations.intake import Taken
from teddy.conversations.rules import screening
from teddy.conversations.rules.pairing import future_dated
from teddy.db.database import Transaction
from teddy.dreaming import handoffs
from teddy.integrations.openclaw import state, turns
from teddy.integrations.openclaw.channel import route_of
from teddy.integrations.openclaw.sending import OPERATION
from teddy.integrations.openclaw.state import Delivery, Session
from teddy.integrations.openclaw.turns import Open
from teddy.operations import messages
from teddy.profiles.profiles import Profile

PART_EVENTS = 300

_NOT_DIRECT = re.compile(r"agent:[^:]+:(?:cron|subagent|hook|acp):|.*:(?:group|channel):")


class _Place(NamedTuple):
    """The last event that was read. Its id tells whether the session has been rewritten."""

    seq: int = -1
    event: str = ""
    waiting: Open = Open()


@dataclass
class _Cursor:
    places: dict[str, _Place] = field(default_factory=dict)
    delivered: int = 0

    @classmethod
    def of(cls, text: str | None) -> Self:
        places, delivered = json.loads(text) if text else ({}, 0)
        return cls({id: _Place(p[0], p[1], Open(*p[2])) for id, p in places.items()}, delivered)

    def __str__(self) -> str:
        return json.dumps([self.places, self.delivered])

    @property
    def events_read(self) -> int:
        return sum(place.seq + 1 for place in self.places.values())


@dataclass(frozen=True)
class Conversations:
    store: state.Store

    def direct_chats(self) -> list[DirectChat]:
        found: dict[str, DirectChat] = {}
        for each in self.store.conversations().values():
            with suppress(ValidationError):  # It could not be named in a feed either.
                chat = DirectChat(
                    chat=each.chat, name=None, sessions=1, last_active_at=each.updated_at
                )
                found.setdefault(each.chat, chat)
        return list(found.values())

    def size(self) -> int:
        return sum(session.last_seq + 1 for session in self._sessions())

    def has_backlog(self, cursor: str | None) -> bool:
        return self.size() - _Cursor.of(cursor).events_read >= PART_EVENTS

    def parts(
        self,
        chats: Collection[str],
        since: datetime,
        cursor: str | None,
        clock: Callable[[], datetime],
    ) -> Iterator[Part]:
        sessions, known = self._sessions(), _Cursor.of(cursor)
        reached = _Cursor({each.id: self._start(each, known) for each in sessions}, known.delivered)
        for session in sessions:
            while events := self._next(session, reached.places[session.id]):
                # Read after the events, which may be the first of a new conversation.
                routes, now = self._routes(chats), clock()
                waiting, said, skipped = reached.places[session.id].waiting, [], []
                for event in events:
                    waiting, heard = turns.hear(event, waiting, routes)
                    if isinstance(heard, Skip) or future_dated(heard, now):
                        reason = heard if isinstance(heard, Skip) else Skip.FUTURE_DATED
                        skipped.append(Skipped(reason, f"event {event.seq}"))
                    elif heard.at > since:
                        said.append(screening.screen(heard))
                reached.places[session.id] = _Place(events[-1].seq, events[-1].id, waiting)
                take, after = partial(_take, said), partial(messages.after, said)
                yield Part(take, str(reached), False, reached.events_read, skipped, after)
        sent = self.store.sent(OPERATION, reached.delivered)
        reached.delivered = sent[-1].stamp if sent else reached.delivered
        mirroring = partial(_take_mirrors, sent, self._routes(chats))
        yield Part(mirroring, str(reached), True, reached.events_read)

    def _sessions(self) -> list[Session]:
        return [each for each in self.store.sessions() if not _NOT_DIRECT.match(each.key or "")]

    def _start(self, session: Session, cursor: _Cursor) -> _Place:
        """A session that was rewritten is read again. Its events keep their ids."""
        place = cursor.places.get(session.id, _Place())
        found = [(each.seq, each.id) for each in self.store.events(session.id, place.seq, 1)]
        return place if found == [place[:2]] else _Place()

    def _next(self, session: Session, place: _Place) -> list[state.Event]:
        has_more = place.seq < session.last_seq
        return self.store.events(session.id, place.seq + 1, PART_EVENTS) if has_more else []

    def _routes(self, chats: Collection[str]) -> dict[str, str]:
        direct = self.store.conversations().values()
        return {each.id: route_of(each.chat, each.id) for each in direct if each.chat in chats}


@contextmanager
def opened(file: Path) -> Iterator[Conversations]:
    with state.opened(file) as store:
        yield Conversations(store)


def _take(
    said: Sequence[Message], tx: Transaction, profile: Profile, now: datetime
) -> tuple[Profile, Taken]:
    return intake.take(tx, profile, said, now)


def _take_mirrors(
    sent: Sequence[Delivery],
    routes: Mapping[str, str],
    tx: Transaction,
    profile: Profile,
    now: datetime,
) -> tuple[Profile, Taken]:
    """OpenClaw records only the digest of what it sent, so the words are taken from the outbox."""
    by_run = {each.operation.removeprefix(OPERATION): each for each in sent}
    mirrors = [
        Message(
            id=each.operation,
            session=route,
            route=route,
            role=Role.DELIVERY,
            text=text,
            at=state.instant(each.stamp),
        )
        for run_id, text in handoffs.texts(tx, profile.id, by_run).items()
        if (each := by_run[run_id]).sha256 == digest_of_canonical(text)
        and (route := routes.get(each.conversation))
    ]
    return intake.take(tx, profile, mirrors, now)
