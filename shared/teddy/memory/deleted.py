"""What the owner has deleted, kept as digests so that it is known when it is said again."""

import hmac
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self

from pydantic import TypeAdapter
from sqlalchemy import delete, select, update

from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow, by_profile
from teddy.memory.rules.meaning import Gist
from teddy.memory.rules.sameness import says_again
from teddy.memory.tables import deletions

GIST = TypeAdapter(Gist)


class Deleted:
    """One profile's. The profile is locked."""

    def __init__(self, tx: Transaction, profile_id: int, rows: Sequence[AnyRow]) -> None:
        self._tx, self._profile_id = tx, profile_id
        self._salt = rows[0].salt if rows else secrets.token_hex(16)
        self._gists = {row.id: GIST.validate_json(row.meaning) for row in rows}

    @classmethod
    def of(cls, tx: Transaction, profile_ids: Collection[int]) -> dict[int, Self]:
        rows = by_profile(tx, select(deletions), profile_ids)
        return {id: cls(tx, id, rows[id]) for id in profile_ids}

    def __bool__(self) -> bool:
        return bool(self._gists)

    def covers(self, gist: Gist) -> bool:
        return any(self._matching(gist))

    def add(self, gists: Iterable[Gist]) -> None:
        shared = {"profile_id": self._profile_id, "salt": self._salt}
        digested = {self._digested(gist) for gist in gists} - set(self._gists.values())
        rows = [shared | {"meaning": GIST.dump_json(gist).decode()} for gist in digested]
        self._tx.insert_all(deletions, rows)

    def lift(self, gist: Gist) -> None:
        """The owner has written it by hand."""
        if ids := list(self._matching(gist)):
            self._tx.execute(delete(deletions).where(deletions.c.id.in_(ids)))

    def _matching(self, gist: Gist) -> Iterator[int]:
        if self._gists:
            new = self._digested(gist)
            yield from (id for id, old in self._gists.items() if says_again(old, new))

    def _digested(self, gist: Gist) -> Gist:
        key = self._salt.encode()
        return gist.with_words(lambda word: hmac.digest(key, word.encode(), "sha256")[:4].hex())


def hide(tx: Transaction, profile_id: int, source_ids: Collection[str]) -> None:
    if numbers := _numbers(source_ids):
        theirs = (sources.c.profile_id == profile_id, sources.c.id.in_(numbers))
        tx.execute(update(sources).where(*theirs).values(hidden=True))


def hidden(tx: Transaction, source_ids: Collection[str]) -> set[str]:
    query = select(sources.c.id).where(sources.c.id.in_(_numbers(source_ids)), sources.c.hidden)
    return set(map(str, tx.scalars(query))) if source_ids else set()


def _numbers(source_ids: Collection[str]) -> list[int]:
    return [int(id) for id in source_ids if id.isdecimal() and len(id) < 19]
