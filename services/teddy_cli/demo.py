"""A first scene and field book, which the workers make of sample conversations."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from teddy.contracts.memory import Listed
from teddy.contracts.messages import Message, Role
from teddy.contracts.profile import DEFAULT_PROFILE, DEMO_PROFILE
from teddy.conversations import formats
from teddy.operations import field_book, messages, profiles, scenes
from teddy.runtime import Runtime
from teddy_cli import import_summary
from teddy_cli.commands.scene import say_scene
from teddy_cli.entries import say_entries
from teddy_cli.output import say

PROFILE = DEMO_PROFILE
_SAMPLES = Path(__file__).with_name("samples.jsonl")
_PAST = (
    (
        200,
        "I live in Leeds. Which herbs would survive on a shady windowsill?",
        "Mint, parsley and chives all cope with little sun.",
    ),
    (
        40,
        "I now live in Bristol, in a flat with a balcony. What can I plant there in pots?",
        "Salad leaves, herbs and dwarf beans all do well in pots.",
    ),
    (
        2,
        "My driving test is in 12 days. Would repotting plants calm my nerves?",
        "It may well. Twenty minutes with soil and pots is a good break from practice.",
    ),
)
"""How many days ago each exchange was, so that the field book has dates and a change."""


def load(runtime: Runtime) -> bool:
    """Only into a Teddy that has never been used. Says whether it was one."""
    is_alone = profiles.names(runtime, limit=2) == [DEFAULT_PROFILE]
    if not is_alone or profiles.has_conversations(runtime, DEFAULT_PROFILE):
        return False
    profiles.put(runtime, PROFILE, {})
    with formats.read(_SAMPLES, datetime.now(UTC)) as reading:
        samples = [each for each in reading.records if isinstance(each, Message)]
    taken = messages.post(runtime, PROFILE, [*_past(datetime.now(UTC)), *samples])
    say(f"Loaded {taken.sources_added} sample exchanges into the profile `{PROFILE}`.")
    return True


def show(runtime: Runtime) -> None:
    deadline = time.monotonic() + runtime.settings.model_timeout.total_seconds()
    while (view := scenes.scene(runtime, PROFILE)).scene is None:
        if time.monotonic() > deadline:
            return say(f"No scene has come of them yet; see `teddy status --profile {PROFILE}`.")
        time.sleep(0.25)
    say("The workers made this scene of them:")
    say_scene(view)

    import_summary.await_reading(runtime, PROFILE)
    say("Memory read them into this field book:")
    book = field_book.entries(runtime, PROFILE, listed=Listed.ALL).items
    say_entries(runtime, PROFILE, sorted(book, key=lambda entry: entry.last_at))


def _past(now: datetime) -> Iterator[Message]:
    for days_ago, user, assistant in _PAST:
        at, session = now - timedelta(days=days_ago), f"demo-{days_ago}"
        for role, text in ((Role.USER, user), (Role.ASSISTANT, assistant)):
            yield Message(id=role, session=session, role=role, text=text, at=at)
