"""An import as a terminal shows it."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import typer

from teddy.conversations.import_records import Skip
from teddy.integrations import notes
from teddy.operations import field_book, importing
from teddy.operations.importing import Report
from teddy.runtime import Runtime
from teddy_cli.output import counted, progress, say, say_json


def import_path(
    runtime: Runtime, profile: str, path: Path, chats: Sequence[str] | None = None
) -> Report:
    return importing.import_path(runtime, profile, path, chats, partial(progress, "Importing"))


def say_report(report: Report, *, as_json: bool, learned: dict[str, int] | None = None) -> None:
    if as_json:
        chats = {} if report.chats is None else {"chats": report.chats}
        say_json(
            {
                **asdict(report.taken),
                "entries_added": report.entries_added,
                "format": report.format,
                **chats,
                "skipped": dict(report.skipped),
                **({"learned": learned} if learned else {}),
            }
        )
    else:
        say(
            f"Added {counted(report.taken.sources_added, 'source')} from "
            f"{counted(report.taken.messages_added, 'new message')} ({report.format}); "
            f"{report.taken.messages_known:,} were known."
        )
        for remark in report.remarks:
            say(remark)
        if report.chats is not None:
            say(f"Read as the owner's: {', '.join(['the terminal', *report.chats])}.")
    if key := report.first_skipped.get(Skip.UNKNOWN_KEY):
        say(f"Ignored keys that are not Teddy's; at {key.where}: {key.detail}", aside=True)
    for reason, count in report.skipped.most_common():
        first = report.first_skipped[reason]
        if reason.is_damage:
            cause = f"{first.where}: {first.detail}" if first.detail else first.where
            say(f"Skipped {count:,}, {reason}; the first at {cause}", aside=True)
        elif not as_json:
            say(f"Left out {count:,}, {reason}")


def offer_notes(runtime: Runtime, profile: str, report: Report, *, agreed: bool) -> None:
    found = notes.statements(report.notes, about_the_owner=True)
    if not (new := found and field_book.unknown(runtime, profile, found)):
        return
    if not agreed:
        say(f"The export has {counted(len(new), 'note')} about you, such as: {new[0]}", aside=True)
        if not sys.stdin.isatty():
            say("To take them into the field book, import it again with --notes.", aside=True)
            return
    if agreed or typer.confirm("Take them into the field book?", default=True, err=True):
        field_book.take_notes(runtime, profile, new, runtime.db.now())
