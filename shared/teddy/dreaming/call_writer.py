"""Putting a brief to the profile's writer."""

from teddy.contracts.dreaming import Brief
from teddy.contracts.profile import DreamingSettings
from teddy.dreaming import embedded_writer, prompt
from teddy.models.budget import Budget
from teddy.runs.model_calls import Request
from teddy.settings import Settings


def request(brief: Brief, chosen: DreamingSettings, settings: Settings) -> tuple[Request, Brief]:
    """Also gives as much of the brief as the writer is shown."""
    if chosen.writer == "embedded":
        return lambda: embedded_writer.write(brief).model_dump_json(), brief
    fitted = prompt.compose(brief, chosen.instructions, Budget.of(settings))
    return fitted.chat, fitted.brief
