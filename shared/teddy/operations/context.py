"""What an agent is told: the portrait, and the context for a turn."""

from datetime import datetime, timedelta

from sqlalchemy import select

from teddy.ambient import scenes
from teddy.contracts.ambient import Source
from teddy.contracts.recall import Portrait, Turn, TurnContext
from teddy.contracts.receipts import Delivery
from teddy.contracts.scene import SceneView
from teddy.conversations.tables import sessions
from teddy.db.database import Transaction
from teddy.dreaming.tables import handoffs
from teddy.language import secrets
from teddy.memory import encoder_choice, entry_queries, tellable
from teddy.memory.index import search
from teddy.memory.rules import context, portrait
from teddy.memory.rules.context import Known, Told
from teddy.models.vectors import Sense
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runtime import Runtime

_OPENING, _ENDING = 500, 300
"""How much of a long message counts. Its middle is most often something pasted."""
_NEVER_LEFT = (Delivery.WAITING, Delivery.NOT_SENT)
_JUST_PASSED, _SOON, _MOST_NEAR = timedelta(days=2), timedelta(days=14), 6
_STILL_IN_VIEW = timedelta(minutes=30)
"""An exchange this recent is most likely in the conversation that the model sees."""


def portrait_of(runtime: Runtime, name: str) -> Portrait:
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        now = tx.now().astimezone(profile.settings.zone)
        drawn = portrait.compose(tellable.for_the_portrait(tx, profile, now.date()), now)
    return Portrait(text=drawn.text, lore_ids=list(drawn.lines))


def for_turn(runtime: Runtime, name: str, turn: Turn, *, excerpts: bool = False) -> TurnContext:
    """`excerpts` is for a caller who may recall."""
    told, view = explained(runtime, name, turn, excerpts=excerpts)
    return TurnContext(
        context=told.text, lore_ids=told.entry_ids, state=view.state, expires_at=view.expires_at
    )


def explained(runtime: Runtime, name: str, turn: Turn, *, excerpts: bool) -> tuple[Told, SceneView]:
    message = turn.message
    if len(message) > _OPENING + _ENDING:
        message = f"{message[:_OPENING]}\n{message[-_ENDING:]}"
    sense = encoder_choice.sense(runtime, name, message)
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        now = tx.now().astimezone(profile.settings.zone)
        days = (now.date() - _JUST_PASSED, now.date() + _SOON)
        nearest = search.entries(tx, profile, message, sense, 2 * context.MOST_BEARING)
        seen = list(context.entries_in(turn.told))
        bearing, before, near = (
            tellable.discreet(tx, profile, tellable.among(profile, entries))
            for entries in (
                entry_queries.get(tx, profile.id, nearest),
                entry_queries.get(tx, profile.id, seen),
                entry_queries.events(tx, [profile.id], *days)[profile.id],
            )
        )
        known = Known(
            book=tellable.for_the_portrait(tx, profile, now.date()),
            told_before={each.id: each for each in before},
            near=near[:_MOST_NEAR],
            bearing=bearing,
            exchanges=_exchanges(tx, profile, message, sense, now) if excerpts else (),
            scene=scenes.views(tx, [profile.id], now)[profile.id],
            unanswered=_unanswered(tx, profile, turn),
        )
    length = profile.settings.memory.context_length
    return context.compose(known, message, turn.told, now, length), known.scene


def _exchanges(
    tx: Transaction, profile: Profile, message: str, sense: Sense | None, now: datetime
) -> list[Source]:
    found = search.sources(tx, profile, message, sense, 2 * context.MOST_EXCERPTS, bearing=True)
    return tellable.exchanges(
        tx, profile, [s for s in found if s.completed_at < now - _STILL_IN_VIEW]
    )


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
