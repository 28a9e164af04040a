"""`recall`, `exchange` and `portrait`."""

from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from teddy.errors import TeddyError, checked
from teddy_cli.erasing import confirm
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, Yes, connect
from teddy_cli.output import counted, say, say_json, when

app = typer.Typer()

_SHOWN = 240
"""Characters of each side of an exchange. `teddy exchange` gives them all."""


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    profile: Profile = DEFAULT_PROFILE,
    limit: Annotated[int, typer.Option(help="At most so many entries, and exchanges.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Search the field book and the conversations."""
    from teddy.contracts.memory import State
    from teddy.contracts.recall import Query
    from teddy.language.excerpts import excerpt
    from teddy.operations import profiles
    from teddy.operations import recall as recalling

    asked = checked(Query, {"query": " ".join(query), "limit": limit})
    runtime = connect()
    found = recalling.recall(runtime, profile, asked)
    if as_json:
        return say_json(found)
    zone = ZoneInfo(profiles.show(runtime, profile).timezone or "UTC")
    if found.lore:
        say("From the field book")
    for entry in found.lore:
        outdated = "" if entry.state is State.CURRENT else f"  ({entry.state})"
        say(f"{entry.id:>4}  {entry.last_at.astimezone(zone):%Y-%m-%d}  {entry.in_full}{outdated}")
    for place, source in enumerate(found.sources):
        if place or found.lore:
            say()
        say(f"{source.completed_at.astimezone(zone):%a %Y-%m-%d %H:%M}, exchange {source.id}")
        say(f"  You:    {excerpt(source.user, asked.query, _SHOWN)}")
        say(f"  Agent:  {excerpt(source.assistant, asked.query, _SHOWN)}")
    if not found.lore and not found.sources:
        say("Nothing was found.")
    if caveat := recalling.caveat(runtime, profile):
        say(caveat, aside=True)


@app.command()
def exchange(
    source_id: Annotated[str, typer.Argument(metavar="ID", help="As `teddy recall` shows it.")],
    profile: Profile = DEFAULT_PROFILE,
    delete: Annotated[bool, typer.Option("--delete", help="Erase it for good.")] = False,
    whole: Annotated[
        bool, typer.Option("--whole", help="With --delete: its conversation.")
    ] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Show one exchange in full, or erase it."""
    from teddy.operations import erasing, profiles
    from teddy.operations import recall as recalling

    if whole and not delete:
        raise TeddyError("--whole goes with --delete")
    runtime = connect()
    if delete:
        confirm(erasing.source(runtime, profile, source_id, whole=whole, dry_run=True), yes=yes)
        gone = erasing.source(runtime, profile, source_id, whole=whole)
        erased = f"Erased {counted(gone.source_count, 'exchange')}."
        return say_json(gone) if as_json else say(erased)
    found = recalling.exchange(runtime, profile, source_id)
    if as_json:
        return say_json(found)
    say(when(found.source.completed_at, profiles.zone(runtime, profile)))
    for line in f"You: {found.source.user}\n\nAgent: {found.source.assistant}".splitlines():
        say(line)


@app.command()
def portrait(
    profile: Profile = DEFAULT_PROFILE,
    message: Annotated[str, typer.Option(help="Show the whole context for this message.")] = "",
    as_json: AsJson = False,
) -> None:
    """Show what the agent is told of its owner."""
    from teddy.contracts.recall import LONGEST_MESSAGE, Turn
    from teddy.operations import context

    if message:
        turn = Turn(message=message[:LONGEST_MESSAGE])
        told = context.for_turn(connect(), profile, turn, excerpts=True)
    else:
        drawn = context.portrait_of(connect(), profile)
    if as_json:
        return say_json(told if message else drawn)
    for line in ((told.context if message else drawn.text) or "Nothing is told yet.").splitlines():
        say(line)
