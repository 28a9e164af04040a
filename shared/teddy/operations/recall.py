"""Recalling what was said, and the context for a turn."""

from datetime import datetime, timedelta

from sqlalchemy import select

from teddy.ambient import scenes
from teddy.contracts.memory import Entry, State
from teddy.contracts.recall import InConversation, Query, Recalled, Turn, TurnContext
from teddy.contracts.receipts import Delivery
from teddy.conversations import sources
from teddy.conversations.tables import sessions
from teddy.db.database import Transaction
from teddy.dreaming.tables import handoffs
from teddy.language import concerns, secrets
from teddy.memory import entry_queries
from teddy.memory.index import indexing, search
from teddy.memory.rules import context
from teddy.models import encoders
from teddy.models.vectors import Sense
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runtime import Runtime

_OPENING, _ENDING = 500, 300
"""How much of a long message counts. Its middle is most often something pasted."""
_NEIGHBOURS = 2
_NEVER_LEFT = (Delivery.WAITING, Delivery.NOT_SENT)


def recall(runtime: Runtime, name: str, asked: Query) -> Recalled:
    sense = _sense(runtime, asked.query)
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        entry_ids = search.entries(tx, profile, asked.query, sense, asked.limit)
        return Recalled(
            lore=entry_queries.get(tx, profile.id, entry_ids),
            sources=search.sources(tx, profile, asked.query, sense, asked.limit),
        )


def exchange(runtime: Runtime, name: str, source_id: str) -> InConversation:
    with runtime.db.read() as tx:
        return sources.in_conversation(tx, profiles.get(tx, name).id, source_id, _NEIGHBOURS)


def as_background(runtime: Runtime, name: str, asked: Query) -> str:
    found = recall(runtime, name, asked)
    with runtime.db.read() as tx:
        now = tx.now().astimezone(profiles.get(tx, name).settings.zone)
    return context.of_recall(now, asked.query, found)


def caveat(runtime: Runtime, name: str) -> str | None:
    """Why recall may find less than it should just now, for a person to read."""
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        if tx.scalars(indexing.unindexed(tx, profile.id).limit(1)):
            return "Some conversations are not indexed yet. Teddy does that while it is up."
        if indexing.words_alone(tx, profile.id) or not encoders.at_hand(runtime.settings):
            return "Recall goes by words alone, as the encoder is missing. See `teddy doctor`."
    return None


def context_for(runtime: Runtime, name: str, turn: Turn) -> TurnContext:
    message = turn.message
    if len(message) > _OPENING + _ENDING:
        message = f"{message[:_OPENING]}\n{message[-_ENDING:]}"
    sense = _sense(runtime, message)
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        now = tx.now().astimezone(profile.settings.zone)
        view = scenes.views(tx, [profile.id], now)[profile.id]
        first_day = now.date() - timedelta(days=context.DAYS_AFTER)
        last_day = now.date() + timedelta(days=context.DAYS_BEFORE)
        told = context.compose(
            now,
            view,
            pinned=entry_queries.pinned(tx, profile.id),
            bearing=_bearing(tx, profile, message, sense),
            near=entry_queries.events(tx, [profile.id], first_day, last_day)[profile.id],
            unanswered=_unanswered(tx, profile, turn),
            told=turn.told,
        )
    return TurnContext(
        context=told.text, lore_ids=told.entry_ids, state=view.state, expires_at=view.expires_at
    )


def _bearing(tx: Transaction, profile: Profile, message: str, sense: Sense | None) -> list[Entry]:
    most = 5 * context.MOST_BEARING  # Superseded entries are found too.
    found = entry_queries.get(
        tx, profile.id, search.entries(tx, profile, message, sense, most, bearing=True)
    )
    current = [each for each in found if each.state is State.CURRENT]
    to_heed = [
        entry
        for each in concerns.raised_by(message)
        for entry in each.answered_by(
            entry_queries.get(tx, profile.id, search.entries(tx, profile, each.words, None, most))
        )
    ]
    return list({each.id: each for each in (*current[:2], *to_heed, *current[2:])}.values())


def _sense(runtime: Runtime, text: str) -> Sense | None:
    encoder = encoders.for_memory(runtime.settings) if text.strip() else None
    return encoder.sense(text) if encoder else None


def _unanswered(tx: Transaction, profile: Profile, turn: Turn) -> context.Unanswered | None:
    """Teddy's last message that may have reached the owner, unless they have answered it."""
    query = select(handoffs.c.text, handoffs.c.attempted_at, handoffs.c.handed_at).where(
        handoffs.c.profile_id == profile.id,
        handoffs.c.delivery.not_in(_NEVER_LEFT),
        ~handoffs.c.is_test,
    )
    last = tx.execute(query.order_by(handoffs.c.handed_at.desc()).limit(1)).first()
    if last is None or last.text is None:
        return None
    sent_at: datetime = last.attempted_at or last.handed_at
    if profile.owner_wrote_at < sent_at or _is_first_since(tx, profile, turn, sent_at):
        return context.Unanswered(last.text, sent_at)
    return None


def _is_first_since(tx: Transaction, profile: Profile, turn: Turn, moment: datetime) -> bool:
    """Intake may have had this very message before the agent asks for its context."""
    waiting = select(sessions.c.id).where(
        sessions.c.profile_id == profile.id,
        sessions.c.unanswered == secrets.mask(turn.message.strip()),
    )
    return profile.cadence.newest.at < moment and bool(tx.scalars(waiting))
