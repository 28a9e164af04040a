"""`recall`."""

from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from teddy.errors import TeddyError, describe
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say, say_json

app = typer.Typer()

_SHOWN = 240
"""Characters of each side of an exchange. `--json` gives them all."""


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    profile: Profile = DEFAULT_PROFILE,
    limit: Annotated[int, typer.Option(help="At most so many entries, and exchanges.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Search the field book and the conversations."""
    from pydantic import ValidationError

    from teddy.contracts.memory import State
    from teddy.contracts.recall import Query
    from teddy.memory.rules.excerpts import excerpt
    from teddy.operations import profiles
    from teddy.operations import recall as recalling

    try:
        asked = Query(query=" ".join(query), limit=limit)
    except ValidationError as error:
        raise TeddyError(describe(error.errors())) from None
    runtime = connect()
    found = recalling.recall(runtime, profile, asked)
    if as_json:
        return say_json(found)
    zone = ZoneInfo(profiles.show(runtime, profile).timezone or "UTC")
    if found.lore:
        say("From the field book")
    for entry in found.lore:
        outdated = "  (superseded)" if entry.state is State.SUPERSEDED else ""
        say(f"{entry.id:>4}  {entry.last_at.astimezone(zone):%Y-%m-%d}  {entry.text}{outdated}")
    for place, source in enumerate(found.sources):
        if place or found.lore:
            say()
        say(f"{source.completed_at.astimezone(zone):%a %Y-%m-%d %H:%M}")
        say(f"  You:    {excerpt(source.user, asked.query, _SHOWN)}")
        say(f"  Agent:  {excerpt(source.assistant, asked.query, _SHOWN)}")
    if not found.lore and not found.sources:
        say("Nothing was found.")
    if caveat := recalling.caveat(runtime, profile):
        say(caveat, aside=True)
