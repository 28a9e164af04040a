"""Taking a part of a store into a profile."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import LONG_AGO
from teddy.conversations import intake, pruning, sessions
from teddy.conversations.intake import Taken
from teddy.conversations.rules import pairing, screening
from teddy.conversations.sessions import StoredSession
from teddy.db.database import Transaction
from teddy.integrations.hermes.owner import OwnSession
from teddy.integrations.hermes.owner_rows import Part
from teddy.integrations.hermes.turns import Said, Turn
from teddy.profiles.profiles import Profile

Screened = Mapping[Turn, Sequence[Message]]


def screened(part: Part) -> Screened:
    """Each turn's question and reply, made ready before the profile is locked."""
    return {turn: list(map(screening.screen, _messages(turn, LONG_AGO))) for turn in part.turns}


def take(
    part: Part, ready: Screened, since: datetime, tx: Transaction, profile: Profile, now: datetime
) -> tuple[Profile, Taken]:
    horizon = max(since, profile.forgotten_by(now))
    pruned = pruning.horizons(tx, profile.id, {turn.session.lineage for turn in part.turns})
    turns = [
        turn
        for turn in part.turns
        if _began_after(turn, max(horizon, pruned[turn.session.lineage]))
    ]
    new = _new(tx, profile, turns)
    messages = [message for turn in new for message in _after(turn, ready, horizon)]
    messages += [
        _message(mirror.key, mirror.session, Role.DELIVERY, mirror.said)
        for mirror in part.mirrors
        if mirror.said.at > horizon
    ]
    profile, taken = intake.take(tx, profile, messages, now)
    profile = _note_sessions(tx, profile, part, now)
    return profile, taken + Taken(messages_known=2 * (len(turns) - len(new)))


def messages_of(ready: Screened, after: datetime) -> list[Message]:
    """Of all its turns, known or not, but for copies that have lost their dates."""
    turns = (turn for turn in ready if not turn.redated and _began_after(turn, after))
    return [message for turn in turns for message in _after(turn, ready, after)]


def _after(turn: Turn, ready: Screened, horizon: datetime) -> Iterable[Message]:
    is_whole = all(question.at > horizon for question in turn.questions)
    return ready[turn] if is_whole else _messages(turn, horizon)


def _began_after(turn: Turn, horizon: datetime) -> bool:
    """Fresh timestamps must not bring back what was forgotten."""
    asked_at = turn.session.lineage_started_at if turn.redated else turn.questions[-1].at
    return min(asked_at, turn.reply.at) > horizon


def _new(tx: Transaction, profile: Profile, turns: Sequence[Turn]) -> list[Turn]:
    """Marks are kept with the first session of a lineage, and those of a copy are kept too."""
    firsts = {turn.session.lineage: turn.session.lineage_started_at for turn in turns}
    ids = {key: stored.id for key, stored in sessions.open_keys(tx, profile.id, firsts).items()}
    marks = {(ids[turn.session.lineage], mark) for turn in turns for mark in turn.marks}
    known: dict[int, set[str]] = {id: set() for id in ids.values()}
    for id, mark in marks - intake.register(tx, marks):
        known[id].add(mark)

    new = []
    for turn in turns:
        in_lineage = known[ids[turn.session.lineage]]
        if not turn.is_among(in_lineage):
            new.append(turn)
        in_lineage |= turn.marks
    return new


def _messages(turn: Turn, horizon: datetime) -> Iterator[Message]:
    asked = [question for question in turn.questions if question.at > horizon]
    text = "\n".join(question.text for question in asked)
    question = Said(asked[-1].row, min(asked[-1].at, turn.reply.at), text)
    yield _message(f"{turn.moment}:user", turn.session, Role.USER, question)
    yield _message(f"{turn.moment}:assistant", turn.session, Role.ASSISTANT, turn.reply)


def _message(id: str, session: OwnSession, role: Role, said: Said) -> Message:
    return Message(
        id=id,
        session=session.id,
        role=role,
        text=said.text,
        at=said.at,
        route=session.route,
        position=said.row,
    )


def _note_sessions(tx: Transaction, profile: Profile, part: Part, now: datetime) -> Profile:
    """What Dreaming needs to know, and turns do not tell."""
    forgotten_until = profile.forgotten_by(now)
    wrote_at = {session: at for session, at in part.owner_wrote_at.items() if at > forgotten_until}
    noted = [each for each in (*part.high_water, *part.current) if each.route]
    # A session that was forgotten comes back only when the owner writes in it again.
    stored_keys = sessions.load(tx, profile.id, {each.id for each in noted}).keys()
    routed = [
        each
        for each in noted
        if each.started_at > forgotten_until or each in wrote_at or each.id in stored_keys
    ]
    known = sessions.open_keys(tx, profile.id, {each.id: each.started_at for each in routed})
    changed: dict[StoredSession, pairing.Session] = {}
    for each in routed:
        stored = known[each.id]
        session = changed.get(stored, stored.session)
        session = pairing.reached(session, each.route, part.high_water.get(each, 0))
        changed[stored] = (
            pairing.written_in(session, wrote_at[each]) if each in wrote_at else session
        )
    sessions.save(tx, {old: new for old, new in changed.items() if new != old.session}, now)
    for each in part.current:
        if each.id in known:
            sessions.make_current(tx, known[each.id].id)
    return replace(profile, owner_wrote_at=max([profile.owner_wrote_at, *wrote_at.values()]))
