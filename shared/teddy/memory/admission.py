"""The one way into the field book, for every reader."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select, update

from teddy.contracts.ambient import Source
from teddy.contracts.memory import By, Kind
from teddy.conversations.rules.digests import gist_digest
from teddy.db.database import Transaction
from teddy.memory.rules import dates, secrets
from teddy.memory.tables import lore
from teddy.profiles.profiles import Profile


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    sources: Sequence[Source]
    by: By
    replaces: Sequence[int] = ()
    vector: bytes | None = None


@dataclass(frozen=True, slots=True)
class Admitted:
    added: int = 0
    repeated: int = 0
    superseded: int = 0
    refused: int = 0


def admit(
    tx: Transaction, profile: Profile, statements: Sequence[Statement], now: datetime
) -> Admitted:
    """The profile is locked."""
    allowed = [each for each in statements if not secrets.holds_secret(each.text)]
    added = sum(_note(tx, profile, each) for each in allowed)
    return Admitted(added, len(allowed) - added, refused=len(statements) - len(allowed))


def _note(tx: Transaction, profile: Profile, statement: Statement) -> bool:
    times = [source.completed_at for source in statement.sources]
    cited = [source.id for source in statement.sources]
    when = dates.when(statement.text, max(times).astimezone(profile.settings.zone))
    same = {"profile_id": profile.id, "gist": gist_digest(statement.text)}
    if (known := tx.execute(select(lore).filter_by(**same)).first()) is None:
        row = {
            "text": statement.text,
            "source_ids": json.dumps(cited),
            "first_at": min(times),
            "last_at": max(times),
            "times_noted": 1,
            "by": statement.by,
            "kind": Kind.EVENT if when else Kind.FACT,
        }
        tx.execute(lore.insert().values(same | row | asdict(when or dates.When())))
    elif set(cited).isdisjoint(earlier := json.loads(known.source_ids)):
        again = {
            "source_ids": json.dumps(earlier + cited),
            "first_at": min(known.first_at, *times),
            "last_at": max(known.last_at, *times),
            "times_noted": known.times_noted + 1,
        }
        tx.execute(update(lore).where(lore.c.id == known.id).values(again))
    return known is None
