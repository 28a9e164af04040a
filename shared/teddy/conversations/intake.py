"""Taking messages in: each is recognised if it came before, and paired into sources if not."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from teddy.contracts.messages import Message, Role
from teddy.conversations import early_replies, pruning, quota, sessions, sources
from teddy.conversations.rules import pairing
from teddy.conversations.rules.digests import text_digest
from teddy.conversations.tables import messages as seen_messages
from teddy.db.database import Transaction
from teddy.dreaming.tables import mirrors
from teddy.profiles.profiles import Profile
from teddy.runs import jobs


@dataclass(frozen=True, slots=True)
class Taken:
    sources_added: int = 0
    messages_added: int = 0
    messages_known: int = 0
    mirrors_added: int = 0

    def __add__(self, other: "Taken") -> "Taken":
        return Taken(
            self.sources_added + other.sources_added,
            self.messages_added + other.messages_added,
            self.messages_known + other.messages_known,
            self.mirrors_added + other.mirrors_added,
        )


def take(
    tx: Transaction, profile: Profile, messages: Sequence[Message], now: datetime
) -> tuple[Profile, Taken]:
    """The caller has locked the profile, and saves the one that comes back."""
    remembered = pruning.remembered(tx, profile, messages)
    known = sessions.open_all(tx, profile.id, remembered)
    arrival = _register_new(tx, {key: stored.id for key, stored in known.items()}, remembered)

    by_session: defaultdict[str, list[Message]] = defaultdict(list)
    for message in arrival:
        by_session[message.session].append(message)

    changed, exchanges, mirror_rows, early = {}, [], [], []
    for key, came in by_session.items():
        stored = known[key]
        if (late := pairing.first_late_question(stored.session, came)) is not None:
            came += early_replies.take(tx, profile.id, key, after=late)
        changed[stored], heard = pairing.pair(stored.session, came)
        for each in heard:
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
    marks = sources.add(
        tx,
        profile.id,
        [entry[1:] for entry in exchanges],
        now,
        profile.settings.memory.keep_conversations,
    )

    wrote_at = [min(message.at, now) for message in arrival if message.role is Role.USER]
    profile = replace(profile, owner_wrote_at=max([profile.owner_wrote_at, *wrote_at]))
    for job in jobs.every() if marks else ():
        profile = job.after_sources(tx, profile, marks, now)
    taken = Taken(len(marks), len(arrival), len(messages) - len(arrival), len(mirror_rows))
    return profile.with_cadence(profile.cadence, now), taken


def register(tx: Transaction, keys: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
    """Remembers each key under its session's id, and says which were new."""
    if not keys:
        return set()
    insert = tx.insert(seen_messages).on_conflict_do_nothing().returning(*seen_messages.c)
    rows = [{"session_id": session_id, "key": key} for session_id, key in keys]
    return {(row.session_id, row.key) for row in tx.execute(insert, rows)}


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
