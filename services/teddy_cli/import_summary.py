"""Seeing an imported history through Memory, and saying what was learned from it."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta

from teddy.contracts.memory import Entry, Kind
from teddy.contracts.runs import Fault, Reason, Waiting
from teddy.contracts.status import MemoryStatus
from teddy.memory import chores
from teddy.memory.job import JOB
from teddy.memory.reading import close_claims, read_sources
from teddy.operations import field_book, profiles, status
from teddy.queues import Service
from teddy.runs import model_calls
from teddy.runtime import Runtime
from teddy_cli.entries import say_entries
from teddy_cli.output import counted, progress, say
from teddy_scheduler.dispatch import dispatch_job
from teddy_scheduler.reaper import reap

_STALLED_SECONDS = 5
_LOOK_SECONDS = 0.3
_SHOWN = 8
_INDEX_STEPS = 5
"""As many sources as one run reads."""
_LONG_WAITS = (
    Waiting.READING_BACKOFF,
    Reason.MODEL_UNAVAILABLE,
    Reason.AWAITING_CONSENT,
    Reason.AWAITING_ENCODER,
    Reason.BUDGET_SPENT,
)


@dataclass(frozen=True)
class Learned:
    entries: list[Entry]
    """Those that are new and current, the latest first."""
    memory: MemoryStatus
    kept_for: timedelta | None
    """The installation's limit on keeping conversations, unless the owner has chosen a term."""

    def counts(self) -> dict[str, int]:
        kinds = Counter(entry.kind for entry in self.entries)
        left = {"unread": self.memory.unread, "set_aside": self.memory.set_aside}
        return {"facts": kinds[Kind.FACT], "events": kinds[Kind.EVENT], **left}

    def say(self, runtime: Runtime, profile: str) -> None:
        counts = self.counts()
        if self.entries:
            facts, events = counted(counts["facts"], "fact"), counted(counts["events"], "event")
            say(f"Learned {facts} and {events}. `teddy lore` shows the whole field book.")
            say_entries(runtime, profile, self.entries[:_SHOWN])
        elif not self.memory.unread:
            say("Nothing new was learned for the field book.")
        if self.memory.unread:
            left = counted(self.memory.unread, "exchange")
            say(f"Still to be read: {left}. `teddy status` shows how far Memory is.")
        if self.memory.unread_tokens:
            say(f"The chat model will need about {self.memory.unread_tokens:,} tokens for that.")
        if self.memory.waiting.reason is Reason.AWAITING_CONSENT:
            say(f"It does not start until you run `teddy run memory --profile {profile}`.")
        if self.memory.set_aside:
            say(f"Could not read {counted(self.memory.set_aside, 'exchange')}; see `teddy status`.")
        if self.entries and self.kept_for:
            say(
                f"The field book stays. The conversations can be recalled for "
                f"{counted(self.kept_for.days, 'day')}; to keep them, run "
                "`teddy profile memory.keep_conversations=forever`."
            )


def known(runtime: Runtime, profile: str) -> set[int]:
    return {entry.id for entry in field_book.entries(runtime, profile, limit=None).items}


def since(runtime: Runtime, profile: str, known_before: set[int]) -> Learned:
    new = [
        each
        for each in field_book.entries(runtime, profile, limit=None).items
        if each.id not in known_before
    ]
    new.sort(key=lambda each: each.last_at, reverse=True)
    chosen = profiles.show(runtime, profile).memory["keep_conversations"]
    usual = runtime.settings.keep_conversations
    return Learned(new, _memory(runtime, profile), None if chosen or usual == "forever" else usual)


def await_reading(runtime: Runtime, profile: str) -> None:
    """Where no service does the work, this process does. It never calls a chat model."""
    memory, alone = _memory(runtime, profile), not _is_served(runtime)
    if memory.reader == "off" or (alone and memory.reader == "endpoint"):
        return
    total, moved_at = memory.unread, time.monotonic()
    with progress("Reading", total) as reached:
        while memory.unread and memory.waiting.reason not in _LONG_WAITS:
            if not (alone and _work(runtime)):
                time.sleep(_LOOK_SECONDS)
            before, memory = memory, _memory(runtime, profile)
            if memory != before:
                moved_at = time.monotonic()
            elif time.monotonic() - moved_at > _STALLED_SECONDS:
                if memory.reader == "endpoint":
                    return
                alone = True
            reached(total - memory.unread)


def _work(runtime: Runtime) -> bool:
    """One round of what the services do, under the same claims. Says whether there was any."""
    runtime = replace(runtime, nudge=lambda *_: None)
    reap(runtime)
    dispatch_job(runtime, JOB)
    started = read_sources.start(runtime, 1).results
    outcomes: dict[str, str | Fault] = {call.run_id: Fault.WORKER_STOPPED for call in started}
    try:
        outcomes |= {call.run_id: call.request() for call in started if callable(call.request)}
    finally:
        model_calls.store_for_heartbeat(runtime, outcomes)
        close_claims.settle(runtime, None)
    indexed = sum(chores.do_some(runtime) for _ in range(_INDEX_STEPS))
    return bool(started or indexed)


def _memory(runtime: Runtime, profile: str) -> MemoryStatus:
    memory = status.profile_status(runtime, profile).memory
    assert memory
    return memory


def _is_served(runtime: Runtime) -> bool:
    return any(
        each.healthy for each in status.fleet(runtime).services if each.service == Service.PROPOSAL
    )
