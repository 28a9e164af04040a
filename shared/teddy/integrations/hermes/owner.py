"""Which of a store's sessions are the owner's, and which is current on each route."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache

from teddy.integrations.hermes.state import Session, Store, instant

_COPIED_FROM = ("compression", "branched")
"""Why a session has ended, if its child begins with copies of its turns."""


@dataclass(frozen=True, slots=True)
class OwnSession:
    id: str
    route: str | None
    """Null in a terminal."""
    started_at: datetime
    lineage: str
    """The first of the sessions that this one continues, by compaction or by a branch."""
    lineage_started_at: datetime
    is_branch: bool = False


class Owner:
    """Someone who has the terminal, and these direct chats."""

    def __init__(self, store: Store, chats: Collection[str]) -> None:
        self._store = store
        self._chats = chats
        self._person_in = cache(self._first_person_in)
        self.session = lru_cache(maxsize=1_024)(self._session)

    def current_sessions(self) -> dict[str, OwnSession]:
        """By route: the one that the gateway names, or else the latest that is open."""
        routed = self._store.routed_sessions()
        in_chats = [each for chat in self._chats for each in self._store.sessions_in(chat)]
        candidates = [*in_chats, *filter(None, map(self._store.session, routed))]
        candidates.sort(key=lambda each: (each.id in routed, each.is_open, each.started))
        current: dict[str, OwnSession] = {}
        for each in reversed(candidates):
            if each.chat_id and self._route(each) in current:
                continue  # A chat may have had thousands.
            if (own := self.session(each.id)) and own.route:
                current.setdefault(own.route, own)
        return current

    def _session(self, id: str) -> OwnSession | None:
        """A child holds copies of its parent's turns, so its whole line must be the owner's."""
        line = self._line(id)
        if not line or not all(_is_a_key(each.id) for each in line):
            return None
        route = None
        for session in reversed(line):
            if session.is_delegate:
                return None
            if not session.is_local:
                if (route := self._route(session)) is None:
                    return None
            elif session.is_at_a_terminal:
                route = None
            elif session.chat_id or not (route and route.startswith(f"{session.source}:")):
                return None  # Only a child may lack its chat, which the gateway fills in later.
        own, first = line[0], line[-1]
        is_branch = len(line) > 1 and line[1].end_reason != "compression"
        return OwnSession(
            id, route, instant(own.started), first.id, instant(first.started), is_branch
        )

    def _line(self, id: str | None) -> list[Session]:
        """The session, its parent, and so on, back to the last `/new`."""
        line: dict[str, Session] = {}
        while id and id not in line and (session := self._store.session(id)):
            if line and _starts_afresh(next(reversed(line.values())), session):
                break
            line[id], id = session, session.parent
        return list(line.values())

    def _route(self, session: Session) -> str | None:
        chat = f"{session.source}:{session.chat_id}"
        if chat not in self._chats or session.chat_type != "dm":
            return None
        if session.user_id and session.user_id != self._person_in(chat):
            return None
        route = f"{chat}:{session.thread_id}" if session.thread_id else chat
        return route if _is_a_key(route) else None

    def _first_person_in(self, chat: str) -> str | None:
        """Some platforms call a chat of several people direct."""
        return next((each.user_id for each in self._store.sessions_in(chat) if each.user_id), None)


def _starts_afresh(child: Session, parent: Session) -> bool:
    """After 0.19, a reset names the session before it as its parent too."""
    stands_alone = child.chat_id is not None or child.is_at_a_terminal
    was_reset = not parent.is_open and parent.end_reason not in _COPIED_FROM
    return stands_alone and was_reset and not (child.is_branch or child.is_delegate)


def _is_a_key(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and 0 < len(value) <= 256
