"""Printing. Whatever came from a person or a model is shown as text, and never interpreted."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, tzinfo

import typer


def say(line: str = "", *, aside: bool = False) -> None:
    """An aside goes to standard error, so that it never mixes with a result."""
    from teddy.contracts.values import inert

    typer.echo(inert(line), err=aside)


def say_json(value: object) -> None:
    from pydantic_core import to_jsonable_python

    typer.echo(json.dumps(to_jsonable_python(value), indent=2))


def say_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields), default=0)
    for name, value in fields.items():
        say(f"{name:<{width}}  {'-' if value is None else value}")


def say_table(rows: Iterable[Sequence[str]]) -> None:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def when(moment: datetime | None, zone: tzinfo | None = None, *, seconds: bool = False) -> str:
    """With no zone, in this machine's."""
    if moment is None:
        return "-"
    clock = "%H:%M:%S" if seconds else "%H:%M"
    if moment.year >= 9000:
        return "further notice"
    return f"{moment.astimezone(zone):%a %d %b {clock} %Z}"


def ago(moment: datetime | None, now: datetime) -> str:
    if moment is None:
        return "never"
    seconds = max(int((now - moment).total_seconds()), 0)
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"{counted(seconds // length, unit)} ago"
    return f"{counted(seconds, 'second')} ago"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and otherwise a line every ten seconds. Call it with what is done."""
    from rich.console import Console
    from rich.progress import Progress

    console, said_at = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        bar = bars.add_task(label, total=total)

        def reached(done: int) -> None:
            nonlocal said_at
            bars.update(bar, completed=done)
            if not console.is_terminal and time.monotonic() - said_at > 10:
                said_at = time.monotonic()
                say(f"{label}: {max(done, 0) / max(total, 1):.0%}", aside=True)

        yield reached
