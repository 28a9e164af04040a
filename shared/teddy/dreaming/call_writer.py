"""Putting a brief to the profile's writer."""

from functools import partial

from teddy.contracts.dreaming import Brief
from teddy.contracts.profile import DreamingSettings
from teddy.dreaming import prompt
from teddy.models import encoders
from teddy.models.budget import Budget
from teddy.runs.model_calls import Request
from teddy.settings import Settings


def request(brief: Brief, chosen: DreamingSettings, settings: Settings) -> tuple[Request, Brief]:
    """Also gives as much of the brief as the writer is shown."""
    if chosen.writer == "embedded":
        return partial(_embedded_answer, brief, settings), brief
    fitted = prompt.compose(brief, chosen.instructions, Budget.of(settings))
    return fitted.chat, fitted.brief


def _embedded_answer(brief: Brief, settings: Settings) -> str:
    from teddy.dreaming.embedded_writer import stakes, write

    encoder = encoders.for_memory(settings) if brief.occasions else None
    return write(brief, partial(stakes.is_notable, encoder) if encoder else None).model_dump_json()
