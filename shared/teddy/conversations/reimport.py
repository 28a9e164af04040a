"""Comparing an import with what a profile has, by whole exchanges.

Intake goes by message ids, which outlast their text. So by itself it would not bring back an
exchange that has expired, and would take twice one that comes under other ids, as from an export.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, exists, func, or_, select

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import LONG_AGO, Mark
from teddy.conversations import intake, pruning, quota, sessions, sources, tombstones
from teddy.conversations.intake import Taken
from teddy.conversations.rules import pairing
from teddy.conversations.rules.pairing import Exchange, Session
from teddy.conversations.rules.screening import NO_REPLY
from teddy.conversations.tables import erased as erased_rows
from teddy.conversations.tables import messages as seen
from teddy.conversations.tables import pruned_sessions
from teddy.conversations.tables import sessions as session_rows
from teddy.conversations.tables import sources as source_rows
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.profiles.profiles import Profile

_OPENING = 100
"""Two sides that start with the same so many characters are taken for the same."""

_Place = tuple[datetime | None, str]
"""A source's time, unless that is unknown, and how one of its sides opens."""

_row = source_rows.c
_STORED = select(
    *_row["id", "session_id", "completed_at", "hidden"],
    func.substr(_row.user_text, 1, _OPENING).label("user"),
    func.substr(_row.assistant_text, 1, _OPENING).label("assistant"),
    (func.length(_row.user_text) + func.length(_row.assistant_text)).label("length"),
)


@dataclass(frozen=True, slots=True)
class _Came:
    session: str
    message_ids: list[str]
    exchange: Exchange
    asked_at: datetime
    """The date of its source, if that was stored before the reply came."""

    @property
    def times(self) -> tuple[datetime, datetime]:
        return self.exchange.completed_at, self.asked_at

    @property
    def is_undated(self) -> bool:
        return self.session.startswith(pruning.WITHOUT_DATES)


class Reimport:
    """Serves one import. `compare` sees each part before intake does, in the same transaction."""

    def __init__(self, tx: Transaction, profile_id: int) -> None:
        histories = (session_rows, pruned_sessions, erased_rows)
        has_any = or_(*(exists().where(each.c.profile_id == profile_id) for each in histories))
        self._is_first = not tx.scalars(select(has_any))[0]
        self._last_source_id = tx.scalars(select(func.max(_row.id)))[0] or 0
        self._open: dict[str, tuple[Session, list[str]]] = {}
        """The sessions that a part left in the middle of an exchange, with its ids so far."""

    def compare(
        self, messages: Sequence[Message], tx: Transaction, profile: Profile, now: datetime
    ) -> tuple[Profile, Taken]:
        """Restores what was lost, and makes intake pass over what is stored or was erased."""
        if self._is_first:
            return profile, Taken()
        pruning.reopen(tx, profile.id, {each.session for each in messages})
        messages = pruning.remembered(tx, profile, messages, now)
        ids = {key: each.id for key, each in sessions.open_all(tx, profile.id, messages).items()}
        came = list(self._exchanges(messages))
        known = intake.known(tx, {(ids[e.session], id) for e in came for id in e.message_ids})
        gone = tombstones.spans(
            tx, profile.id, {tombstones.ANY_SESSION, *ids, *map(tombstones.family, ids)}
        )
        undated = {ids[each.session] for each in came if each.is_undated}
        stored, exported = _stored(tx, profile.id, came, undated), _from_an_export(tx, undated)

        lost, passed, completed = [], [], []
        for each in came:
            keys = [(ids[each.session], id) for id in each.message_ids]
            is_known = known.issuperset(keys) or ids[each.session] in exported
            candidates = (row for place in _places(each, is_known) for row in stored[place])
            match = next(
                (r for r in candidates if self._is_same(r, each, keys[0][0], is_known)), None
            )
            families = {each.session, tombstones.family(each.session), tombstones.ANY_SESSION}
            marked = [span for key in families for span in gone[key]]
            if match and _is_incomplete(match, each.exchange):
                completed += _complete(tx, match, each.exchange)
            is_erased = tombstones.covers(marked, *each.times)
            if match or is_erased or (is_known and each.is_undated and marked):
                passed += keys
            elif known.issuperset(keys):
                lost.append((ids[each.session], each.exchange))
        intake.register(tx, set(passed))
        quota.add(tx, profile.id, [each.user + each.assistant for _, each in lost])
        profile = intake.add_sources(tx, profile, lost, now)
        profile = intake.announce(tx, profile, completed, now, as_news=False)
        return profile, Taken(sources_added=len(lost), sources_restored=len(lost) + len(completed))

    def _exchanges(self, messages: Sequence[Message]) -> Iterator[_Came]:
        by_session: defaultdict[str, dict[str, Message]] = defaultdict(dict)
        for message in messages:
            if message.role is not Role.DELIVERY:
                by_session[message.session].setdefault(message.id, message)
        for key, own in by_session.items():
            session, ids = self._open.pop(key, (Session(LONG_AGO), []))
            asked_at = session.owner_wrote_at
            session, heard = pairing.pair(session, own.values())
            for each in heard:
                ids.append(each.message.id)
                if each.closes:
                    yield _Came(key, ids, each.closes, asked_at or each.closes.completed_at)
                if each.closes or each.message.role is Role.ASSISTANT:
                    ids = []
                asked_at = each.message.at
            if session.unanswered or session.asked_for_secret or session.secret_traces:
                self._open[key] = session, ids

    def _is_same(self, row: AnyRow, came: _Came, session_id: int, is_known: bool) -> bool:
        """With known ids one side is enough, since an export may show a later edit of the other."""
        exchange, is_regrouped = came.exchange, tombstones.family(came.session) != came.session
        in_session = row.session_id in (None, session_id) or is_regrouped
        sides = (
            row.user == exchange.user[:_OPENING],
            row.assistant in (exchange.assistant[:_OPENING], NO_REPLY),
        )
        if came.is_undated:  # Its ids are digests of its text, so new ids mean new words.
            is_exported = came.message_ids[-1].startswith(pruning.EXPORTED)
            return in_session and all(sides) and (is_known or is_exported)
        if is_known:
            return bool(sides[0] or row.assistant == exchange.assistant[:_OPENING])
        return in_session and all(sides) and row.id <= self._last_source_id


def _places(came: _Came, is_known: bool) -> list[_Place]:
    """By words too, since an export may give thousands of exchanges one time."""
    sides = [came.exchange.user, came.exchange.assistant][: 1 + is_known]
    if came.is_undated:
        return [(None, sides[0][:_OPENING])]
    return [(at, side[:_OPENING]) for side in sides for at in came.times]


def _from_an_export(tx: Transaction, session_ids: set[int]) -> set[int]:
    """Those that have their exchanges under the ids of an export, and not of the original."""
    theirs = (seen.c.session_id.in_(session_ids), seen.c.key.startswith(pruning.EXPORTED))
    return set(tx.scalars(select(seen.c.session_id).where(*theirs))) if session_ids else set()


def _stored(
    tx: Transaction, profile_id: int, came: Sequence[_Came], undated: set[int]
) -> defaultdict[_Place, list[AnyRow]]:
    """The sources that could be these exchanges, by `_places`."""

    def rows(where: ColumnElement[bool]) -> Sequence[AnyRow]:
        return tx.execute(_STORED.where(_row.profile_id == profile_id, where)).all()

    found: defaultdict[_Place, list[AnyRow]] = defaultdict(list)
    if times := {at for each in came if not each.is_undated for at in each.times}:
        for row in rows(_row.completed_at.in_(times)):
            for side in (row.user, row.assistant):
                found[row.completed_at, side].append(row)
    if undated:
        for row in (*rows(_row.session_id.in_(undated)), *rows(_row.session_id.is_(None))):
            found[None, row.user].append(row)
    return found


def _is_incomplete(row: AnyRow, exchange: Exchange) -> bool:
    is_shorter = row.length < len(exchange.user) + len(exchange.assistant)
    return not row.hidden and bool(is_shorter or row.assistant == NO_REPLY != exchange.assistant)


def _complete(tx: Transaction, row: AnyRow, whole: Exchange) -> list[Mark]:
    """It lacks its reply, or is from a release that kept only the start of a long side."""
    (stored,) = sources.whole(tx, [str(row.id)])
    sides = ((stored.user, whole.user), (stored.assistant, whole.assistant))
    # A secret that was cut in two may be masked otherwise now.
    if not all(
        old in (new, NO_REPLY) or (old[_OPENING:] and new.startswith(old[:-_OPENING]))
        for old, new in sides
    ):
        return []
    tx.update_all(
        source_rows, {row.id: {"user_text": whole.user, "assistant_text": whole.assistant}}
    )
    return [Mark(row.completed_at, row.id)]
