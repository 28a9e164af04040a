"""Offering to take in what the agent already knows of its owner."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from teddy.agents.changes import Change
from teddy.agents.home import Home
from teddy.integrations import notes
from teddy.operations import field_book
from teddy_cli.connect.link import Link
from teddy_cli.connect.questions import Questions
from teddy_cli.output import counted, say

_MOST_CHARACTERS = 200_000
_SHOWN = 3


def taking(link: Link, home: Home, ask: Questions, wanted: bool | None) -> Iterator[Change]:
    for file, about_the_owner in ((each.file, each.about_the_owner) for each in home.notes()):
        if wanted is False or not file.is_file():
            continue
        found = notes.statements(_read(file), about_the_owner=about_the_owner)
        new = field_book.unknown(link.runtime, link.profile, found) if link.exists else found
        if new and (wanted or _is_wanted(file, new, ask)):
            written_at = datetime.fromtimestamp(file.stat().st_mtime, UTC)
            yield Change(
                f"add {counted(len(new), 'note')} from {file} to the field book",
                partial(field_book.take_notes, link.runtime, link.profile, new, written_at),
            )


def _read(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            return stream.read(_MOST_CHARACTERS)
    except OSError as error:
        say(f"{file} is left out: {error.strerror}.")
    except UnicodeDecodeError:
        say(f"{file} is left out, as it is not UTF-8. Save it as UTF-8, and connect again.")
    return ""


def _is_wanted(file: Path, new: list[str], ask: Questions) -> bool:
    if not ask.yes:
        say(f"{file} has {counted(len(new), 'note')} about you, such as:")
        for note in new[:_SHOWN]:
            say(f"  {note}")
    return ask.confirm("Take them into the field book?")
