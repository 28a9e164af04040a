"""Ends the entries whose state has passed. No reader need run."""

from sqlalchemy import select, text, update

from teddy.contracts.memory import State
from teddy.db.database import Database
from teddy.db.sets import SET_SIZE
from teddy.memory.rules.entry_state import today_everywhere
from teddy.memory.tables import PASSING, lore
from teddy.profiles import profiles


def lapse(db: Database) -> None:
    while True:
        with db.read() as tx:
            expired = (text(PASSING), lore.c.expires_on < today_everywhere(tx.now()))
            owners = tx.scalars(select(lore.c.profile_id).where(*expired).limit(SET_SIZE))
        if not owners:
            return
        with db.write() as tx:
            profiles.lock(tx, set(owners))
            theirs = update(lore).where(*expired, lore.c.profile_id.in_(owners))
            tx.execute(theirs.values(state=State.LAPSED))
