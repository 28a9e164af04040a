"""Importing a backlog of conversations, with an account of what was left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from teddy.agents import registry
from teddy.agents.agent import Agent
from teddy.agents.store import Store
from teddy.contracts.memory import ExportedEntry
from teddy.contracts.messages import Message, Role
from teddy.contracts.values import LONG_AGO
from teddy.conversations import formats, quota
from teddy.conversations.import_records import Reading, Skip, Skipped
from teddy.conversations.intake import IntakeStep, Taken
from teddy.conversations.reimport import Reimport
from teddy.conversations.rules import screening
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.memory import export_import
from teddy.operations import feeds, messages
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runtime import Runtime

_PART_MESSAGES = 500
_PART_CHARACTERS = 2_000_000
_PART_ENTRIES = 20

SaidAfter = Callable[[datetime], Sequence[Message]]
"""A part's messages after a time."""
Reached = Callable[[int], None]
Progress = Callable[[int], AbstractContextManager[Reached]]
"""Is told the whole size, and then how much of it is done."""


@dataclass
class Report:
    format: str
    chats: list[str] | None = None
    """Of an agent's store, those that were read."""
    taken: Taken = Taken()
    entries_added: int = 0
    """From the field book in an export of Teddy's own."""
    notes: str = field(default="", repr=False)
    """The assistant's own, which the owner is offered."""
    skipped: Counter[Skip] = field(default_factory=Counter)
    first_skipped: dict[Skip, Skipped] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        """1 if there was damage and nothing else."""
        nothing_read = not (
            self.taken.messages_added or self.taken.messages_known or self.entries_added
        )
        return int(nothing_read and any(reason.is_damage for reason in self.skipped))

    @property
    def remarks(self) -> list[str]:
        """What was not simply added, for a person to read."""
        taken, longest = self.taken, f"{screening.LONGEST_SIDE:,}"
        counts = {
            "Exchanges brought back, that had expired or been cut short": taken.sources_restored,
            "Entries taken from its field book": self.entries_added,
            f"Messages of over {longest} characters, kept without their middle": taken.messages_cut,
            "Exchanges not kept, as they were off the record": taken.off_the_record,
        }
        return [f"{what}: {count:,}." for what, count in counts.items() if count]

    def skip(self, record: Skipped) -> None:
        if record.reason is not Skip.UNKNOWN_KEY:
            self.skipped[record.reason] += 1
        self.first_skipped.setdefault(record.reason, record)


def _unwatched(_: int) -> AbstractContextManager[Reached]:
    return nullcontext(lambda _: None)


def import_path(
    runtime: Runtime,
    profile: str,
    path: Path,
    chats: Sequence[str] | None = None,
    progress: Progress = _unwatched,
) -> Report:
    """`chats` are the owner's direct chats, if the path is an agent's."""
    followed = feeds.followed(runtime, profile)  # Also refuses an unknown profile, before reading.
    for agent in registry.known().values():
        if file := agent.recognise(path):
            view = followed.get(agent.name)
            same = view and file.resolve() == agent.store_in(view.feed.home).resolve()
            usual = view.feed.chats if view and same else None
            return _import_store(runtime, profile, agent, file, chats, usual, progress)
    if chats is not None:
        raise TeddyError(f"{path}: --chat is for an agent's home or store, and this is neither")
    return import_file(runtime, profile, path, progress)


def import_file(
    runtime: Runtime, profile: str, path: Path | formats.Upload, progress: Progress = _unwatched
) -> Report:
    with formats.read(path, runtime.db.now()) as reading:
        report = Report(reading.format, notes=reading.notes)
        with progress(reading.size) as reached:
            # Before the conversations, so that Memory finds the owner's corrections in place.
            report.entries_added = _take_entries(runtime, profile, reading.entries)
            parts = (
                (partial(messages.after, part), messages.of(part))
                for part in _file_parts(reading, report, reached)
            )
            report.taken = _take(runtime, profile, parts)
    return report


def _file_parts(reading: Reading, report: Report, reached: Reached) -> Iterator[list[Message]]:
    part: list[Message] = []
    size = 0
    for record in reading.records:
        if isinstance(record, Skipped):
            report.skip(record)
            reached(reading.position())
            continue
        part.append(screening.screen(record))
        size += len(record.text)
        is_full = len(part) >= _PART_MESSAGES or size >= _PART_CHARACTERS
        if is_full and (
            record.role is not Role.USER
            or len(part) >= 2 * _PART_MESSAGES
            or size >= 2 * _PART_CHARACTERS
        ):
            yield part
            part, size = [], 0
            reached(reading.position())
    yield part


def _import_store(
    runtime: Runtime,
    profile: str,
    agent: Agent,
    file: Path,
    named: Sequence[str] | None,
    followed: Sequence[str] | None,
    progress: Progress,
) -> Report:
    with agent.open(file) as store:
        present = [each.chat for each in store.direct_chats()]
        report = Report(agent.name, _owners(present, named, followed))
        with progress(store.size()) as reached:
            parts = _store_parts(runtime, store, report, reached)
            report.taken = _take(runtime, profile, parts)
    return report


def _take(runtime: Runtime, name: str, parts: Iterable[tuple[SaidAfter, IntakeStep]]) -> Taken:
    with runtime.db.read() as tx:
        reimport = Reimport(tx, profiles.get(tx, name).id)

    def compared(
        said: SaidAfter, taking: IntakeStep, tx: Transaction, profile: Profile, now: datetime
    ) -> tuple[Profile, Taken]:
        profile, restored = reimport.compare(said(profile.forgotten_by(now)), tx, profile, now)
        profile, taken = taking(tx, profile, now)
        return profile, restored + taken

    return messages.take_backlog(runtime, name, (partial(compared, *part) for part in parts))


def _take_entries(runtime: Runtime, name: str, entries: Sequence[ExportedEntry]) -> int:
    added = 0
    for some in (entries[at : at + _PART_ENTRIES] for at in range(0, len(entries), _PART_ENTRIES)):
        with runtime.db.write() as tx:
            profile = profiles.get(tx, name, lock=True)
            if refusal := quota.refusal(
                tx, profile.id, runtime.settings.profile_quota_mb, tx.now()
            ):
                raise refusal
            quota.add(tx, profile.id, [each.text for each in some])
            added += export_import.take(tx, profile, some)
    return added


def _owners(
    present: Sequence[str], named: Sequence[str] | None, followed: Sequence[str] | None
) -> list[str]:
    listed = ", ".join(present[:20]) or "none"
    if named is not None:
        if unknown := [chat for chat in named if chat not in present]:
            raise TeddyError(f"the store has no direct chat {unknown[0]!r}; it has {listed}")
        return list(named)
    if followed is None and len(present) > 1:
        raise TeddyError(
            f"the store has several direct chats ({listed}); name each of the owner's with --chat,"
            " or give --no-chats for the terminal alone"
        )
    return list(present if followed is None else followed)


def _store_parts(
    runtime: Runtime, store: Store, report: Report, reached: Reached
) -> Iterator[tuple[SaidAfter, IntakeStep]]:
    for part in store.parts(report.chats or (), LONG_AGO, None, runtime.db.now):
        for skipped in part.skipped:
            report.skip(skipped)
        yield part.messages, part.take
        reached(part.position)
