"""Showing what would be erased, and asking first."""

import sys
from typing import TYPE_CHECKING

import typer

from teddy_cli.output import counted, say, when

if TYPE_CHECKING:
    from teddy.operations.erasing import Erasure

_SHOWN = 100


def confirm(erasure: "Erasure", *, yes: bool) -> None:
    """A script has named the very thing to delete, so only a person is asked."""
    say("This is erased for good, and importing it again does not bring it back:", aside=True)
    for entry in erasure.entries:
        say(f"  the entry {entry.id}: {entry.in_full}", aside=True)
    for source in erasure.sources:
        opening = " ".join(source.user.split())
        opening = opening if len(opening) <= _SHOWN else f"{opening[:_SHOWN]}…"
        say(f"  the exchange of {when(source.completed_at)}: {opening}", aside=True)
    if more := erasure.source_count - len(erasure.sources):
        say(f"  and {counted(more, 'more exchange')}", aside=True)
    if not yes and sys.stdin.isatty():
        typer.confirm("Erase it?", abort=True, err=True)
