"""Recalling what was said."""

from teddy.contracts.recall import InConversation, Query, Recalled
from teddy.conversations import sources
from teddy.memory import encoder_choice, entry_queries
from teddy.memory.index import indexing, search
from teddy.memory.rules import context
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.runtime import Runtime

_NEIGHBOURS = 2


def recall(runtime: Runtime, name: str, asked: Query) -> Recalled:
    sense = encoder_choice.sense(runtime, name, asked.query)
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
        if tx.scalars(indexing.unindexed(profile.id).limit(1)):
            return "Some conversations are not indexed yet. Teddy does that while it is up."
        files = encoder_choice.of(tx, profile.id)
        if indexing.words_alone(tx, profile.id) or not encoders.at_hand(runtime.settings, files):
            return "Recall goes by words alone, as the encoder is missing. See `teddy doctor`."
    return None
