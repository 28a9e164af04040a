"""What a reminder says, and how its time is told."""

from datetime import datetime, timedelta

from babel.dates import format_datetime

from teddy.language import identify
from teddy.language.dates import repeats

_LATE_AFTER = timedelta(minutes=5)
_MESSAGES = {
    "en": ("Reminder: {text}", "Reminder, sent late (it was due {due}): {text}"),
    "de": ("Erinnerung: {text}", "Verspätete Erinnerung (fällig war sie {due}): {text}"),
    "es": ("Recordatorio: {text}", "Recordatorio con retraso (era para el {due}): {text}"),
    "fr": ("Rappel : {text}", "Rappel en retard (prévu {due}) : {text}"),
    "zh": ("提醒：{text}", "迟到的提醒（原定{due}）：{text}"),
}


def message(text: str, at: datetime, now: datetime) -> str:
    """`at` is in the owner's zone."""
    language = spoken if (spoken := identify.of(text)) in _MESSAGES else "en"
    due = format_datetime(
        at, "MMMd日 HH:mm" if language == "zh" else "EEE d MMM, HH:mm", locale=language
    )
    return _MESSAGES[language or "en"][now > at + _LATE_AFTER].format(text=text, due=due)


def when(at: datetime, cron: str | None) -> str:
    once = f"on {at:%a} {at.day} {at:%b %Y} at {at:%H:%M %Z}"
    return f"{repeats.in_words(cron)}, next {once}" if cron else once


def promise(text: str, when: str) -> str:
    return f"Teddy will remind you {when}: {text}"
