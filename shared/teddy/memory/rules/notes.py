"""Whether a reader's answer keeps Memory's contract. One that does not changes nothing."""

from collections.abc import Collection

from teddy.contracts.ambient import Packet
from teddy.contracts.notes import Notes, Quotes
from teddy.models.answers import parse


def read_notes(answer: str, packet: Packet, replaceable: Collection[int]) -> Notes | None:
    notes = parse(Notes, answer)
    if notes is None or notes.reading_id != packet.execution_id:
        return None
    cited = {id for note in notes.notes for id in note.source_ids}
    replaced = {id for note in notes.notes for id in (*note.replaces, *note.entry_ids)}
    return notes if cited <= set(packet.source_ids) and replaced <= set(replaceable) else None


def read_quotes(answer: str, packet: Packet) -> Quotes | None:
    quotes = parse(Quotes, answer)
    if quotes is None or quotes.reading_id != packet.execution_id:
        return None
    said = {source.id: source.user for source in packet.sources}
    verbatim = all(quote.text in said.get(quote.source_id, "") for quote in quotes.quotes)
    return quotes if verbatim and {*quotes.unreadable, *quotes.left} <= said.keys() else None
