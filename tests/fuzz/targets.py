"""Each parser: how to make an input for it, and what must hold of its result.

A parser may refuse an input with a `TeddyError`. Any other error is a finding.
"""

import io
import json
import re
import tempfile
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.memory import owners
from teddy.contracts.ambient import LORE_LENGTH, SIDE_LENGTH
from teddy.contracts.values import storable
from teddy.conversations.rules.screening import LONGEST_SIDE
from teddy.integrations.chat_apps.answers import Listener
from teddy.language import dates, reminder_text, secrets, spoken_times
from tests.conversations.test_import_others import HISTORY, SHOWING, activity
from tests.fuzz import mutations
from tests.support import exports

_ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Pacific/Kiritimati", "Asia/Shanghai"]
_TIMES = [
    "remind me every weekday at 8:15am to stretch",
    "on the 31st of each month at 23:59 pay rent",
    "in 90 minutes call Ida",
    "every 2 weeks on Friday at 5pm",
    "29 February 2028 at 2:30 feed the cat",
    "morgen um 7 Uhr Müll rausbringen",
    "明天下午3点提醒我开会",
]
_EVENTS = [
    {"choices": [{"index": 0, "delta": {"role": "assistant", "content": "Grüß "}}]},
    {"choices": [{"delta": {"content": [{"type": "text", "text": "你好"}]}}]},
    {"choices": [{"delta": {}, "finish_reason": "stop"}]},
    {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}},
]
_EXPORTS = [
    [exports.chatgpt_conversation("Which fern?", "A maidenhair.", "Water it?", "Weekly.")],
    [exports.claude_conversation("Which fern?", "A maidenhair.")],
    [{"id": "1", "chat": {"history": HISTORY, "messages": SHOWING}}],
    [activity("Prompted Which fern?", "<p>A <b>maidenhair</b>.</p>")],
    [exports.openai_chat("Which fern?", "A maidenhair.")],
    [exports.teddy_message("user", "Which fern?"), exports.teddy_message("assistant", "None.")],
]


@cache
def _dated():
    said = (label.words for owner in owners.load("development") for label in owner.labels)
    return [each for each in said if dates.date_phrases(each)] + _TIMES * 20


@cache
def _with_secrets():
    folder = Path(owners.__file__).parents[1] / "secrets" / "development"
    lines = (line for file in sorted(folder.glob("*.txt")) for line in file.read_text().split("\n"))
    return [re.sub("[⟦⟧]", "", line) for line in lines if line.strip()]


def some_date(chance):
    at = datetime.now(UTC) + timedelta(hours=chance.randint(-50_000, 50_000))
    longest = chance.choice([LORE_LENGTH, SIDE_LENGTH])
    return mutations.text(chance, _dated(), longest), at.astimezone(ZoneInfo(chance.choice(_ZONES)))


def read_date(text, at):
    for when in filter(None, (dates.when(text, at), dates.of_event(text, at))):
        assert not (when.on and when.until) or when.on <= when.until, "it ends before it begins"
        dates.next_occurrence(when, at.date())
    assert all(0 <= start <= end <= len(text) for start, end in dates.date_phrases(text))
    dates.period(text, at.date(), str(at.tzinfo))
    dates.time_of_day(text)
    for read in (dates.last_day, spoken_times.start_of, spoken_times.end_of):
        read(text, at)
    assert reminder_text.read(text, at).at >= at, "a reminder lies in the past"


def some_secret(chance):
    return (mutations.text(chance, _with_secrets(), LONGEST_SIDE),)


def mask_secret(text):
    assert all(0 <= start < end <= len(text) for start, end in secrets.find(text))
    _, found = secrets.masked(text)
    secrets.mask_traced(text, secrets.traces.added("", found))
    for read in (secrets.masked_answer, secrets.mask_reply, secrets.asks_for_secret):
        read(text)
    secrets.is_fit_to_tell(text[:SIDE_LENGTH])


def some_stream(chance):
    events = [mutations.value(chance, e) if chance.random() < 0.3 else e for e in _EVENTS]
    end = chance.choice(["\n\n", "\r\n\r\n"])
    whole = "".join(f"data: {json.dumps(each)}{end}" for each in events).encode()
    return mutations.data(chance, whole) if chance.random() < 0.5 else whole, chance.randint(1, 40)


def hear_stream(whole, size):
    def heard(chunks):
        listener = Listener(streamed=True)
        for chunk in chunks:
            listener.hear(chunk)
        listener.end()
        return listener.text, listener.is_final, listener.usage

    at_once = heard([whole])
    assert at_once == heard(whole[at : at + size] for at in range(0, len(whole), size))
    assert storable(at_once[0]) == at_once[0]


def some_export(chance):
    records = chance.choice(_EXPORTS)
    for _ in range(chance.randint(0, 3)):
        records = mutations.value(chance, records)
    is_in_lines = isinstance(records, list) and chance.random() < 0.4
    whole = "\n".join(map(json.dumps, records)) if is_in_lines else json.dumps(records, indent=1)
    content = whole.encode() or b" "
    if chance.random() < 0.2:
        content = exports.write_zip(io.BytesIO(), {"conversations.json": content}).getvalue()
    return (mutations.data(chance, content) if chance.random() < 0.4 else content,)


def read_export(content):
    with tempfile.TemporaryDirectory() as folder:
        for message in exports.read_content(Path(folder), content).messages:
            texts = (message.id, message.session, message.text)
            assert all(storable(each) == each for each in texts), "no database would take it"


TARGETS = {
    "dates": (some_date, read_date),
    "secrets": (some_secret, mask_secret),
    "stream": (some_stream, hear_stream),
    "imports": (some_export, read_export),
}
