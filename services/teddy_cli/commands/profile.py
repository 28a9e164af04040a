"""`profile`."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any
from zoneinfo import ZoneInfo

import typer

from teddy.contracts.profile import ProfileSettings
from teddy.contracts.values import lacks_unit
from teddy.errors import TeddyError
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, Yes, connect
from teddy_cli.output import say, say_fields, say_json, when

if TYPE_CHECKING:
    from teddy.runtime import Runtime

app = typer.Typer()


@app.command()
def profile(
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="Such as timezone=Europe/Berlin."),
    ] = None,
    name: Profile = DEFAULT_PROFILE,
    create: Annotated[bool, typer.Option("--create", help="Create it, with no changes.")] = False,
    list_all: Annotated[bool, typer.Option("--list", help="List all profiles.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete it and all its data.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Show a profile's settings and next slots, or change them, which creates it if need be."""
    from teddy.operations import profiles

    runtime = connect()
    if list_all:
        names = profiles.names(runtime)
        return say_json({"items": names}) if as_json else typer.echo("\n".join(names))
    if delete:
        profiles.show(runtime, name)
        if yes or typer.confirm(f"Delete the profile {name} and all its data?", abort=True):
            profiles.delete(runtime, name)
        return say(f"Deleted {name}.")

    if changes or create:
        nested = _nested(changes or [])
        _ask_before_erasing(runtime, name, nested, yes=yes)
        view = profiles.put(runtime, name, nested)
    else:
        view = profiles.show(runtime, name)
    if as_json:
        say_json(view)
    else:
        slots = ", ".join(f"{slot:%a %d %b %H:%M %Z}" for slot in view.next_slots)
        say_fields(
            {
                **dict(_flat(view.model_dump(include={"name", *ProfileSettings.model_fields}))),
                "paused until": when(
                    view.paused_until, ZoneInfo(view.timezone) if view.timezone else None
                ),
                "next slots": slots or "none: Dreaming needs a channel and a time zone",
            }
        )
    for warning in view.warnings:
        say(f"Warning: {warning}", aside=True)


def _ask_before_erasing(
    runtime: "Runtime", name: str, changes: dict[str, Any], *, yes: bool
) -> None:
    from teddy.operations import erasing

    match changes:
        case {"memory": {"keep_conversations": keep}} if lacks_unit(keep, may_be_months=True):
            raise TeddyError(
                "memory.keep_conversations: give a unit, such as 90d, 6months or 30minutes"
            )
    if expiring := erasing.by_settings(runtime, name, changes):
        if not (yes or sys.stdin.isatty()):
            raise TeddyError(f"{expiring.warning}; give --yes to go on")
        say(f"Warning: {expiring.warning}.", aside=True)
        if not yes:
            typer.confirm("Go on?", abort=True, err=True)


def _nested(assignments: list[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for place, assignment in enumerate(assignments, 1):
        path, equals, value = assignment.partition("=")
        *groups, key = path.strip().replace("-", "_").split(".")
        group = changes
        for step in groups:
            group = group.setdefault(step, {}) if isinstance(group, dict) else None
        if not equals or not isinstance(group, dict):
            raise TeddyError(f"change {place} is not KEY=VALUE, such as ambient.min_interval=10m")
        group[key] = _value(value)
    return changes


def _value(typed: str) -> object:
    """A number, `null` or an object is read as JSON, and anything else is text."""
    try:
        return json.loads(typed)
    except (ValueError, RecursionError):
        return typed


def _flat(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
