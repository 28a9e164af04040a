"""An entry as one line for the agent. No text in it can close a quote or pass for a tag."""

import re
import unicodedata
from datetime import date, datetime, timedelta

from teddy.contracts.memory import Entry, State
from teddy.contracts.statements import Relation, Standing
from teddy.language import dates
from teddy.language.dates.occurrences import JUST_PASSED
from teddy.language.dates.periods import WEEKDAYS

_BRACKETS = str.maketrans('<>"', "‹›'")
_SPACE = re.compile(r"\s+")


def of_entry(entry: Entry, now: datetime) -> str:
    """It changes only when the entry does, or a yearly event comes round. `now` is local."""
    notes = [f"#{entry.id} {entry.last_at.astimezone(now.tzinfo):%Y-%m-%d}"]
    if entry.state is not State.CURRENT:
        notes.append("no longer so")
    # Otherwise the words themselves say whom it is about.
    if entry.about.relation not in (Relation.OWNER, Relation.UNKNOWN) and (
        entry.asked or entry.filed_by_owner
    ):
        name = entry.about.name if entry.filed_by_owner else None
        notes.append(quotable(f"of their {entry.about.relation} {name or ''}"))
    if entry.standing is Standing.TOLD_OF and (entry.on or now.date()) <= now.date():
        notes.append("has happened")
    return f'- {", ".join(notes)}: "{quotable(_dated(entry, now.date()))}"'


def first_day(event: Entry, today: date) -> date | None:
    """Of a yearly event's present turn, or of the event itself."""
    when = dates.When(event.on, event.until, event.yearly)
    recent = today - timedelta(days=JUST_PASSED)
    return dates.next_occurrence(when, recent) if event.yearly else event.on


def day(on: date) -> str:
    return f"{WEEKDAYS[on.weekday()][:3].title()} {on}"


def quotable(text: str) -> str:
    plain = text if text.isascii() and text.isprintable() else "".join(map(_visible, text))
    return _SPACE.sub(" ", plain.translate(_BRACKETS)).strip()


def _dated(entry: Entry, today: date) -> str:
    """A "tomorrow" is as old as the entry, so its date takes its place."""
    if entry.on is None or (first := first_day(entry, today)) is None:
        return entry.in_full
    days = day(first) + (f" to {first + (entry.until - entry.on)}" if entry.until else "")
    text = entry.in_full
    if entry.yearly:
        return f"{text} [yearly; {days}]"
    if len(phrases := dates.date_phrases(text)) == 1:
        return f"{text[: phrases[0][0]]}[{days}]{text[phrases[0][1] :]}"
    return f"{text} [{days}]"


def _visible(character: str) -> str:
    """What normalising would turn into a bracket or a quote is taken for one."""
    if unicodedata.category(character) in ("Cc", "Cf") and character not in "\u200c\u200d":
        return " " if character.isspace() else ""
    normal = unicodedata.normalize("NFKC", character)
    return normal if normal in ("<", ">", '"') else character
