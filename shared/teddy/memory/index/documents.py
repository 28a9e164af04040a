"""A source or an entry as the index sees it, and the row that describes it."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, Table, null, select

from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.memory.index import digests, sketches
from teddy.memory.index.tables import entry_index, source_index
from teddy.memory.rules import terms
from teddy.memory.tables import lore
from teddy.models import vectors

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

Query = Select[*tuple[Any, ...]]

_TEXTS: dict[Table, Query] = {
    entry_index: select(lore.c.id, null(), lore.c.last_at, lore.c.text).join(entry_index),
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
    vector = None
    if encoder:
        sides = [vectors.unit(encoder.read(text).layers[-1]) for text in document.texts]
        vector = vectors.pack(encoder.tag, sum(sides[1:], sides[0]))
    sketch = sketches.write(document.id, document.session, document.at, len(words), vector)
    return {"sketch": sketch, "terms": " ".join(words), "vectors": vector}
