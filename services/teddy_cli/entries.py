"""Entries of the field book, as the commands print them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from teddy_cli.output import say

if TYPE_CHECKING:
    from teddy.contracts.memory import Entry
    from teddy.runtime import Runtime


def say_entries(runtime: "Runtime", profile: str, entries: Iterable["Entry"]) -> None:
    """Each with its id, and the day on which it was last said."""
    from teddy.operations import profiles

    zone = ZoneInfo(profiles.show(runtime, profile).timezone or "UTC")
    for entry in entries:
        notes = "; ".join(_notes(entry))
        line = f"{entry.id:>4}  {entry.last_at.astimezone(zone):%Y-%m-%d}  {entry.in_full}"
        say(f"{line}  [{notes}]" if notes else line)


def _notes(entry: "Entry") -> Iterator[str]:
    from teddy.memory.rules.entry_text import days

    yield from filter(None, [days(entry)])
    if entry.state == "superseded":
        yield f"superseded by {entry.replaced_by}" if entry.replaced_by else "superseded"
    if entry.state == "lapsed":
        yield "lapsed"
    if entry.state == "dismissed":
        yield "you asked to forget it" if entry.forget_source_id else "dismissed"
    if entry.questioned_by:
        yield f"still so? See {entry.questioned_by}"
    if entry.by == "owner":
        yield "yours"
    if entry.private:
        yield "private"
    if entry.pinned:
        yield "pinned"
