"""Importing a backlog of conversations, with progress and an account of what was left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from teddy.agents import registry
from teddy.agents.agent import Agent
from teddy.agents.store import Store
from teddy.contracts.messages import Message
from teddy.contracts.values import LONG_AGO
from teddy.conversations.intake import Taken
from teddy.conversations.reading import Reading, Skip, Skipped
from teddy.errors import TeddyError
from teddy.operations import feeds, messages
from teddy.operations.messages import Taking
from teddy.runtime import Runtime
from teddy_cli.output import counted, progress, say, say_json
from teddy_intake import files

_PART_MESSAGES = 500
_PART_CHARACTERS = 2_000_000

Reached = Callable[[int], None]


@dataclass
class Report:
    format: str
    chats: list[str] | None = None
    """Of an agent's store, those that were read."""
    taken: Taken = Taken()
    skipped: Counter[Skip] = field(default_factory=Counter)
    first_skipped: dict[Skip, Skipped] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        """1 if there was damage and nothing else."""
        nothing_read = not (self.taken.messages_added or self.taken.messages_known)
        return int(nothing_read and any(reason.is_damage for reason in self.skipped))

    def skip(self, record: Skipped) -> None:
        if record.reason is not Skip.UNKNOWN_KEY:
            self.skipped[record.reason] += 1
        self.first_skipped.setdefault(record.reason, record)

    def say(self, *, as_json: bool, learned: dict[str, int] | None = None) -> None:
        if as_json:
            chats = {} if self.chats is None else {"chats": self.chats}
            say_json(
                {
                    **asdict(self.taken),
                    "format": self.format,
                    **chats,
                    "skipped": dict(self.skipped),
                    **({"learned": learned} if learned else {}),
                }
            )
        else:
            say(
                f"Added {counted(self.taken.sources_added, 'source')} from "
                f"{counted(self.taken.messages_added, 'new message')} ({self.format}); "
                f"{self.taken.messages_known:,} were known."
            )
            if self.chats is not None:
                say(f"Read as the owner's: {', '.join(['the terminal', *self.chats])}.")
        if key := self.first_skipped.get(Skip.UNKNOWN_KEY):
            say(f"Ignored keys that are not Teddy's; at {key.where}: {key.detail}", aside=True)
        for reason, count in self.skipped.most_common():
            first = self.first_skipped[reason]
            if reason.is_damage:
                cause = f"{first.where}: {first.detail}" if first.detail else first.where
                say(f"Skipped {count:,}, {reason}; the first at {cause}", aside=True)
            elif not as_json:
                say(f"Left out {count:,}, {reason}")


def import_path(
    runtime: Runtime, profile: str, path: Path, chats: Sequence[str] | None = None
) -> Report:
    """`chats` are the owner's direct chats, if the path is an agent's."""
    followed = feeds.followed(runtime, profile)  # Also refuses an unknown profile, before reading.
    for agent in registry.known().values():
        if file := agent.recognise(path):
            view = followed.get(agent.name)
            same = view and file.resolve() == agent.store_in(view.feed.home).resolve()
            usual = view.feed.chats if view and same else None
            return _import_store(runtime, profile, agent, file, chats, usual)
    if chats is not None:
        raise TeddyError(f"{path}: --chat is for an agent's home or store, and this is neither")
    with files.read(path, runtime.db.now()) as reading:
        report = Report(reading.format)
        with progress("Importing", reading.size) as reached:
            parts = _file_parts(reading, report, reached)
            report.taken = messages.take_backlog(runtime, profile, parts)
    return report


def _file_parts(reading: Reading, report: Report, reached: Reached) -> Iterator[Taking]:
    part: list[Message] = []
    size = 0
    for record in reading.records:
        if isinstance(record, Skipped):
            report.skip(record)
            reached(reading.position())
            continue
        part.append(record)
        size += len(record.text)
        if len(part) >= _PART_MESSAGES or size >= _PART_CHARACTERS:
            yield messages.of(part)
            part, size = [], 0
            reached(reading.position())
    yield messages.of(part)


def _import_store(
    runtime: Runtime,
    profile: str,
    agent: Agent,
    file: Path,
    named: Sequence[str] | None,
    followed: Sequence[str] | None,
) -> Report:
    with agent.open(file) as store:
        present = [each.chat for each in store.direct_chats()]
        report = Report(agent.name, _owners(present, named, followed))
        with progress("Importing", store.size()) as reached:
            parts = _store_parts(runtime, store, report, reached)
            report.taken = messages.take_backlog(runtime, profile, parts)
    return report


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
) -> Iterator[Taking]:
    for part in store.parts(report.chats or (), LONG_AGO, None, runtime.db.now):
        for skipped in part.skipped:
            report.skip(skipped)
        yield part.take
        reached(part.position)
