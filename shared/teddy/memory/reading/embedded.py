"""The embedded reader's call: it quotes the owner, on this machine."""

from collections.abc import Mapping, Sequence

from teddy.contracts.ambient import Packet, Source
from teddy.contracts.notes import Quote, Quotes
from teddy.contracts.runs import Fault
from teddy.logs import log
from teddy.models import encoders
from teddy.models.chat import CallFailed
from teddy.models.encoder_files import Files
from teddy.runs import priority
from teddy.settings import Settings

ENOUGH_QUOTES = 50
"""They are filed in one transaction, which must not keep other writers waiting."""


def answer(
    settings: Settings, files: Files, packet: Packet, earlier: Mapping[Source, Sequence[Source]]
) -> str:
    from teddy.language.reader import model, statements
    from teddy.language.reader.inputs import Exchange

    if not (encoder := encoders.for_memory(settings, files)):
        raise CallFailed(Fault.ENCODER_UNAVAILABLE)
    reader, quotes = model.on_top_of(encoder), list[Quote]()
    unreadable, telling_nothing, left = [], [], list(packet.sources)
    while left and len(quotes) < ENOUGH_QUOTES:
        if (before := earlier.get(source := left.pop())) is None:  # It is hidden.
            continue
        priority.give_way()
        question = before[-1].assistant if before else ""
        exchange = Exchange(source.user, source.assistant, [e.user for e in before], question)
        try:
            reading = statements.read(reader, exchange)
        except Exception:
            log.exception("a source could not be read", extra={"run_id": packet.execution_id})
            unreadable.append(source.id)
            continue
        quotes += [Quote(**each._asdict(), source_id=source.id) for each in reading.statements]
        telling_nothing += [source.id] * reading.tells_nothing
    answered = Quotes(
        reading_id=packet.execution_id,
        quotes=tuple(quotes),
        unreadable=tuple(unreadable),
        telling_nothing=tuple(telling_nothing),
        left=tuple(each.id for each in left),
    )
    return answered.model_dump_json(exclude_defaults=True)
