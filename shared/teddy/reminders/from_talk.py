"""Setting a reminder that the owner asked for in conversation, and telling them what came of it."""

from datetime import datetime, timedelta

from teddy.contracts.ambient import Source
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.language import reminder_text
from teddy.language.reminder_text import Asked
from teddy.profiles.profiles import Profile
from teddy.reminders import store
from teddy.reminders.rules import wording

_FRESH = timedelta(hours=1)
"""An older request, such as one in an import, sets nothing."""


def take(tx: Transaction, profile: Profile, request: str, source: Source, now: datetime) -> None:
    settings = profile.settings
    if not settings.dreaming.reminders_from_talk or source.completed_at < now - _FRESH:
        return
    said_at = source.completed_at.astimezone(settings.zone)
    try:
        asked = reminder_text.read(request, said_at, knows_zone=settings.timezone is not None)
        new = store.add(tx, profile.id, asked, now, int(source.id))
        reply = wording.promise(
            new.text, wording.when(new.at.astimezone(settings.zone), new.repeats)
        )
    except TeddyError as error:
        reply = f"Teddy has set no reminder for “{request}”: {error}"
    store.add(tx, profile.id, Asked(reply, now), now, int(source.id), is_reply=True)
