"""Work on many profiles in one transaction, without letting a bad one hold up the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from teddy.db.database import Database, Transaction, is_transient
from teddy.db.revisions import NewerSchema, refuse_newer
from teddy.logs import log

SET_SIZE = 50

Key = TypeVar("Key", bound=str | int)
"""A run's id or a profile's. It is logged."""
Done = TypeVar("Done")


@dataclass
class Worked(Generic[Key, Done]):
    keys: Sequence[Key] = ()
    results: list[Done] = field(default_factory=list)


def in_one_set(
    db: Database,
    pick: Callable[[Transaction], Sequence[Key]],
    work: Callable[[Transaction, Sequence[Key]], list[Done]],
    set_aside: Callable[[Transaction, Key], object],
    *,
    takes_new_work: bool = True,
) -> Worked[Key, Done]:
    """Works on the picked keys together. If that fails, all rolls back and each goes alone.

    A key that fails alone too is set aside in a transaction of its own. Since it may run without
    the locks that `pick` took, `work` must lock and fence for itself.
    """
    worked = Worked[Key, Done]()
    try:
        with db.write() as tx:
            worked.keys = pick(tx)
            if worked.keys and takes_new_work:
                refuse_newer(tx)
            results = work(tx, worked.keys) if worked.keys else []
        return Worked(worked.keys, results)
    except Exception as error:
        if is_transient(error) or isinstance(error, NewerSchema) or not worked.keys:
            raise
    for key in worked.keys:
        try:
            with db.write() as tx:
                results = work(tx, [key])
            worked.results += results
        except Exception as error:
            if is_transient(error):
                raise
            whose = {"run_id" if isinstance(key, str) else "profile_id": key}
            log.exception("work on one profile failed and was set aside", extra=whose)
            with db.write() as tx:
                refuse_newer(tx)  # The fault would then be this worker's, and not the profile's.
                set_aside(tx, key)
    return worked


def in_sets(
    db: Database,
    keys: Sequence[Key],
    work: Callable[[Transaction, Sequence[Key]], list[Done]],
    set_aside: Callable[[Transaction, Key], object],
) -> list[Done]:
    """As `in_one_set`, for any number of keys that are known already."""

    def one_set(some: Sequence[Key]) -> list[Done]:
        return in_one_set(db, lambda _: some, work, set_aside, takes_new_work=False).results

    return [result for some in split(keys) for result in one_set(some)]


def split(keys: Sequence[Key], size: int = SET_SIZE) -> Iterator[Sequence[Key]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))
