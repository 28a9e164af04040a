"""Ways to fill a field book: by talk, or with entries that no reader made."""

from datetime import timedelta

from teddy.memory.index import indexing
from teddy.memory.tables import lore
from teddy.models import encoders
from teddy.profiles import profiles
from tests.support.world import exchanges


def note(world, text, **fields):
    row = {"text": text, "gist": text, "source_ids": "[]", "times_noted": 1}
    row |= {"first_at": world.now, "last_at": world.now} | fields
    with world.db.write() as tx:
        profile_id = profiles.get(tx, "default", lock=True).id
        (id,) = tx.scalars(
            lore.insert().values(row | {"profile_id": profile_id}).returning(lore.c.id)
        )
        indexing.note_entries(tx, {id: profile_id})
    return id


def index(world):
    while indexing.step(world.db, encoders.for_memory(world.runtime.settings, fetch=True)):
        pass


def say(world, text, days_ago=0, profile="default"):
    at = world.now - timedelta(days=days_ago)
    world.post(*exchanges(1, at, user=text, assistant="I see.", session=str(at)), profile=profile)
    world.settle()
    world.clock.advance("10m")
