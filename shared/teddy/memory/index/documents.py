"""A source or an entry as the index sees it, and the row that describes it."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np
from sqlalchemy import Select, Table, func, null, select

from teddy.contracts.ambient import SIDE_LENGTH, both_ends
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.language import terms
from teddy.language.text import parts
from teddy.memory.index import digests, sketches
from teddy.memory.index.tables import entry_index, source_index
from teddy.memory.tables import lore
from teddy.models import vectors
from teddy.models.vectors import Signs

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

Query = Select[*tuple[Any, ...]]

_PART_LENGTH, _MOST_PARTS = 600, 24
_IN_FULL = func.coalesce(lore.c.asked + " ", "") + lore.c.text
_TEXTS: dict[Table, Query] = {
    entry_index: select(lore.c.id, null(), lore.c.last_at, _IN_FULL).join(entry_index),
    source_index: select(
        *sources.c["id", "session_id", "completed_at", "user_text", "assistant_text"]
    ).join(source_index),
}
INDEXES = tuple(_TEXTS)
"""Entries first: they are few, and every turn's context needs them."""


@dataclass(frozen=True)
class Document:
    index: Table
    profile_id: int
    id: int
    session: int
    at: datetime
    texts: tuple[str, ...]


def load(tx: Transaction, index: Table, ids: list[int] | Query) -> list[Document]:
    query = _TEXTS[index].add_columns(index.c.profile_id).where(index.c.id.in_(ids))
    return [
        Document(index, profile_id, id, session or 0, at, tuple(texts))
        for id, session, at, *texts, profile_id in tx.execute(query)
    ]


def describe(document: Document, salt: str, encoder: "Encoder | None") -> dict[str, Any]:
    words = digests.of((term for text in document.texts for term in terms.of_text(text)), salt)
    vector, signs = _meaning(document.texts, encoder) if encoder else (None, b"")
    return {
        "sketch": sketches.write(document.id, document.session, document.at, len(words), vector),
        "terms": " ".join(sorted(set(words))),
        "vectors": vector and vector + signs,
    }


def split(stored: bytes) -> tuple[bytes, Signs]:
    """The column `vectors`: the vector of the whole, and the signs of each word's."""
    signs = np.frombuffer(stored[vectors.SIZE :], np.uint64)
    return stored[: vectors.SIZE], signs.reshape(-1, vectors.DIMENSIONS // 64)


def _meaning(texts: tuple[str, ...], encoder: "Encoder") -> tuple[bytes, bytes]:
    """The encoder reads only the ends of a text, so a long message of the owner's goes in parts."""
    spans = parts(texts[0], _PART_LENGTH) if len(texts[0]) > SIDE_LENGTH else [(0, SIDE_LENGTH)]
    del spans[_MOST_PARTS // 2 : -_MOST_PARTS // 2]
    own = [texts[0][start:end] for start, end in spans]
    senses = [encoder.sense(both_ends(text, SIDE_LENGTH)) for text in (*own, *texts[1:])]
    whole = np.sum([vectors.unpack(sense.vector) for sense in senses], axis=0)
    words = [sense.words[word] for sense in senses for word in terms.meaningful(sense.words)]
    signs = vectors.signs(np.array(words)).tobytes() if words else b""
    return vectors.pack(encoder.tag, whole), signs
