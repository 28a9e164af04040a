"""Importing a backlog of conversations, with progress and an account of what was left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from teddy.contracts.messages import Message
from teddy.operations import messages
from teddy.rules.pairing import future_dated
from teddy.runtime import Runtime
from teddy.store.intake import Taken
from teddy_cli.output import counted, say, say_json
from teddy_intake import files
from teddy_intake.reading import Reading, Skip, Skipped

_PART_MESSAGES = 500
_PART_CHARACTERS = 2_000_000


@dataclass
class Report:
    format: str
    taken: Taken = Taken()
    skipped: Counter[Skip] = field(default_factory=Counter)
    first_skipped: dict[Skip, Skipped] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        """1 if there was damage and nothing else."""
        nothing_read = not (self.taken.messages_added or self.taken.messages_known)
        return int(nothing_read and any(reason.is_damage for reason in self.skipped))

    def skip(self, record: Skipped) -> None:
        self.skipped[record.reason] += 1
        self.first_skipped.setdefault(record.reason, record)

    def say(self, *, as_json: bool) -> None:
        if as_json:
            say_json({**asdict(self.taken), "format": self.format, "skipped": dict(self.skipped)})
        else:
            say(
                f"Added {counted(self.taken.sources_added, 'source')} from "
                f"{counted(self.taken.messages_added, 'new message')} ({self.format}); "
                f"{self.taken.messages_known:,} were known."
            )
        for reason, count in self.skipped.most_common():
            first = self.first_skipped[reason]
            if reason.is_damage:
                cause = f"{first.where}: {first.detail}" if first.detail else first.where
                say(f"Skipped {count:,}, {reason}; the first at {cause}", aside=True)
            elif not as_json:
                say(f"Left out {count:,}, {reason}")


def import_path(runtime: Runtime, profile: str, path: Path) -> Report:
    with runtime.db.read() as tx:
        now = tx.now()
    with files.read(path, now) as reading:
        return import_reading(runtime, profile, reading, now)


def import_reading(runtime: Runtime, profile: str, reading: Reading, now: datetime) -> Report:
    report = Report(reading.format)
    report.taken = messages.post_backlog(runtime, profile, _parts(reading, report, now))
    return report


def _parts(reading: Reading, report: Report, now: datetime) -> Iterator[list[Message]]:
    part: list[Message] = []
    size, console = 0, Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Importing", total=reading.size)
        for record in reading.records:
            if isinstance(record, Skipped):
                report.skip(record)
            elif future_dated(record, now):
                report.skip(
                    Skipped(Skip.FUTURE_DATED, f"a message of {record.at:%Y-%m-%d %H:%M %Z}")
                )
            else:
                part.append(record)
                size += len(record.text)
            if len(part) >= _PART_MESSAGES or size >= _PART_CHARACTERS:
                yield part
                part, size = [], 0
                progress.update(bar, completed=reading.position())
    yield part
