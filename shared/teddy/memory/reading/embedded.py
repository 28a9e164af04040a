"""The embedded reader's call: it quotes the owner, on this machine."""

from collections.abc import Mapping, Sequence

from teddy.contracts.ambient import Packet, Source
from teddy.contracts.notes import Quote, Quotes
from teddy.logs import log
from teddy.models import encoders
from teddy.runs import priority
from teddy.settings import Settings

ENOUGH_QUOTES = 30
"""They are filed in one transaction, which must not keep other writers waiting."""


def answer(settings: Settings, packet: Packet, earlier: Mapping[Source, Sequence[Source]]) -> str:
    from teddy.language.reader import quoting

    encoder = encoders.for_memory(settings)
    quotes: list[Quote] = []
    unreadable, left = [], list(packet.sources)
    while left and len(quotes) < ENOUGH_QUOTES:
        source = left.pop()
        priority.give_way()
        try:
            quotes += [
                Quote(text=text, source_id=source.id)
                for text in quoting.quotes(source, earlier[source], encoder)
            ]
        except Exception:
            log.exception("a source could not be read", extra={"run_id": packet.execution_id})
            unreadable.append(source.id)
    answered = Quotes(
        reading_id=packet.execution_id,
        quotes=tuple(quotes),
        unreadable=tuple(unreadable),
        left=tuple(each.id for each in left),
    )
    return answered.model_dump_json()
