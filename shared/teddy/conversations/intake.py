"""Taking messages in: each is recognised if it came before, and paired into sources if not."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from operator import add

from sqlalchemy import Executable, select

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import Mark
from teddy.conversations import early_replies, pruning, quota, sessions, sources
from teddy.conversations.rules import pairing, screening
from teddy.conversations.rules.pairing import Exchange
from teddy.conversations.tables import messages as seen_messages
from teddy.conversations.tables import mirrors
from teddy.conversations.tables import sessions as session_rows
from teddy.db.database import Insert, Transaction
from teddy.language.digests import text_digest
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import jobs
from teddy.runs.expiry import Expiry, due


@dataclass(frozen=True, slots=True)
class Taken:
    sources_added: int = 0
    messages_added: int = 0
    messages_known: int = 0
    mirrors_added: int = 0
    messages_cut: int = 0
    """Past the limit of a side, so that only their start and end are kept."""
    off_the_record: int = 0
    """Exchanges that were not kept, as the owner asked."""
    sources_restored: int = 0
    """By an import: those that had expired, or had been cut short."""

    def __add__(self, other: "Taken") -> "Taken":
        return Taken(*map(add, astuple(self), astuple(other)))


IntakeStep = Callable[[Transaction, Profile, datetime], tuple[Profile, Taken]]
"""Takes something into a locked profile, and gives back the profile to save."""


def take(
    tx: Transaction, profile: Profile, messages: Sequence[Message], now: datetime
) -> tuple[Profile, Taken]:
    """The caller has locked the profile, and saves the one that comes back."""
    remembered = pruning.remembered(tx, profile, list(map(screening.screen, messages)), now)
    opened = sessions.open_all(tx, profile.id, remembered)
    arrival = _register_new(tx, {key: stored.id for key, stored in opened.items()}, remembered)

    by_session: defaultdict[str, list[Message]] = defaultdict(list)
    for message in arrival:
        by_session[message.session].append(message)

    changed, exchanges, mirror_rows, early = {}, [], [], []
    cut = off_the_record = 0
    for key, came in by_session.items():
        stored = opened[key]
        if (late := pairing.first_late_question(stored.session, came)) is not None:
            came += early_replies.take(tx, profile.id, key, after=late)
        changed[stored], heard = pairing.pair(stored.session, came)
        for each in heard:
            cut, off_the_record = cut + each.is_cut, off_the_record + each.is_off_the_record
            if each.closes:
                exchanges.append((arrival.get(each.message, 0), stored.id, each.closes))
            elif each.may_be_early:
                early.append(each.message)
            elif each.message.role is Role.DELIVERY:
                mirror_rows.append(_mirror(profile, each.position, each.message, now))

    quota.add(tx, profile.id, [message.text for message in arrival])
    early_replies.hold(tx, profile.id, early, now)
    sessions.save(tx, changed, now)
    tx.insert_all(mirrors, mirror_rows)
    exchanges.sort(key=lambda entry: entry[0])
    profile = add_sources(tx, profile, [entry[1:] for entry in exchanges], now)

    wrote_at = [min(message.at, now) for message in arrival if message.role is Role.USER]
    profile = replace(profile, owner_wrote_at=max([profile.owner_wrote_at, *wrote_at]))
    taken = Taken(
        sources_added=len(exchanges),
        messages_added=len(arrival),
        messages_known=len(messages) - len(arrival),
        mirrors_added=len(mirror_rows),
        messages_cut=cut,
        off_the_record=off_the_record,
    )
    return profile.with_cadence(profile.cadence, now), taken


def add_sources(
    tx: Transaction, profile: Profile, exchanges: Sequence[tuple[int, Exchange]], now: datetime
) -> Profile:
    """Each exchange comes with the id of its session."""
    arrived_at = max(now, profile.forgotten_until)  # Whatever the clock says, it came after that.
    keep = profile.settings.memory.keep_conversations
    marks = sources.add(tx, profile.id, exchanges, arrived_at, keep)
    return announce(tx, profile, marks, now, as_news=True)


def announce(
    tx: Transaction, profile: Profile, marks: Sequence[Mark], now: datetime, *, as_news: bool
) -> Profile:
    """Tells the jobs of these sources. What is no news is only for those in the background."""
    for job in jobs.every() if marks else ():
        if as_news or job.background:
            profile = job.after_sources(tx, profile, marks, now)
    return profile


def close_unanswered(tx: Transaction, expiry: Expiry) -> int:
    """A message that never got a reply becomes an exchange by itself, and is kept as any other."""
    ids = due(tx, session_rows.c.id, session_rows.c.unanswered_since, expiry)
    rows = tx.execute(select(session_rows).where(session_rows.c.id.in_(ids))).all() if ids else []
    owners = profiles.lock(tx, {row.profile_id for row in rows}) if rows else {}
    for row in (row for row in rows if row.unanswered != screening.OFF_THE_RECORD):
        profile, since = owners[row.profile_id], row.unanswered_since
        exchange = Exchange(row.owner_wrote_at or since, row.unanswered, screening.NO_REPLY)
        keep = profile.settings.memory.keep_conversations
        marks = sources.add(tx, profile.id, [(row.id, exchange)], since, keep, passed_over=True)
        announce(tx, profile, marks, tx.now(), as_news=False)
    tx.update_all(session_rows, {id: {"unanswered": None, "unanswered_since": None} for id in ids})
    return len(ids)


def known(tx: Transaction, keys: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
    """Those that `register` has had."""
    session_ids, ids = {key[0] for key in keys}, {key[1] for key in keys}
    near = (seen_messages.c.session_id.in_(session_ids), seen_messages.c.key.in_(ids))
    return {(id, key) for id, key in tx.execute(select(seen_messages).where(*near))} & set(keys)


def register(tx: Transaction, keys: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
    """Remembers each key under its session's id, and says which were new."""
    rows = [{"session_id": session_id, "key": key} for session_id, key in keys]
    return {(id, key) for id, key in tx.insert_all(seen_messages, rows, _unless_seen)}


def _unless_seen(insert: Insert) -> Executable:
    return insert.on_conflict_do_nothing().returning(*seen_messages.c)


def _register_new(
    tx: Transaction, session_ids: dict[str, int], messages: Sequence[Message]
) -> dict[Message, int]:
    """The messages that were not seen before, each with its place among those that came."""
    first: dict[tuple[int, str], Message] = {}
    for message in messages:
        first.setdefault((session_ids[message.session], message.id), message)
    added = register(tx, first)
    return {message: place for place, (key, message) in enumerate(first.items()) if key in added}


def _mirror(profile: Profile, position: int, message: Message, now: datetime) -> dict[str, object]:
    return {
        "profile_id": profile.id,
        "session": message.session,
        "position": position,
        "text_digest": text_digest(message.text),
        "at": message.at,
        "arrived_at": now,
        "examined": False,
    }
