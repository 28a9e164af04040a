"""A first scene for a new installation, which the workers make of sample conversations."""

import time
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import select

from teddy.contracts.messages import Message
from teddy.contracts.profile import DEFAULT_PROFILE
from teddy.conversations.tables import sessions
from teddy.operations import messages, profiles, scenes
from teddy.runtime import Runtime
from teddy_cli.commands.scene import say_scene
from teddy_cli.output import say
from teddy_intake import files

PROFILE = "demo"
_SAMPLES = Path(__file__).with_name("samples.jsonl")


def show(runtime: Runtime) -> None:
    with runtime.db.read() as tx:
        has_conversations = tx.scalars(select(sessions.c.id).limit(1))
    if has_conversations or profiles.names(runtime, limit=2) != [DEFAULT_PROFILE]:
        return None
    profiles.put(runtime, PROFILE, {})
    with files.read(_SAMPLES, datetime.now(UTC)) as reading:
        samples = [each for each in reading.records if isinstance(each, Message)]
    taken = messages.post(runtime, PROFILE, samples)
    say(f"Loaded {taken.sources_added} sample exchanges into the profile `{PROFILE}`.")

    deadline = time.monotonic() + runtime.settings.model_timeout.total_seconds()
    while (view := scenes.scene(runtime, PROFILE)).scene is None:
        if time.monotonic() > deadline:
            return say(f"No scene has come of them yet; see `teddy status --profile {PROFILE}`.")
        time.sleep(0.25)
    say("The workers made this scene of them:")
    say_scene(view)
