"""What the index stores in place of a term. No two profiles share one."""

from collections.abc import Iterable
from hashlib import blake2s

_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def of(terms: Iterable[str], salt: str) -> list[str]:
    keyed = blake2s(salt.encode(), digest_size=5)

    def digest(term: str) -> str:
        state = keyed.copy()
        state.update(term.encode())
        return state.hexdigest()

    return " ".join(map(digest, terms)).translate(_AS_LETTERS).split()
