"""Putting a brief to the profile's writer."""

from functools import partial

from teddy.contracts.dreaming import Brief
from teddy.contracts.profile import DreamingSettings
from teddy.dreaming import prompt
from teddy.models.budget import Budget
from teddy.runs.calls import Request
from teddy.settings import Settings


def request(brief: Brief, chosen: DreamingSettings, settings: Settings) -> tuple[Request, Brief]:
    """Also gives as much of the brief as the writer is shown."""
    if chosen.writer == "embedded":
        return partial(_embedded_answer, brief), brief
    fitted = prompt.compose(brief, chosen.instructions, Budget.of(settings))
    return fitted.chat, fitted.brief


def _embedded_answer(brief: Brief) -> str:
    from teddy.dreaming.writer import write  # Only the service that writes pays for loading it.

    return write(brief).model_dump_json()
