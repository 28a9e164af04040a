"""`agenda` and `journal`."""

from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say, say_json, say_table

if TYPE_CHECKING:
    from teddy.contracts.agenda import JournalItem

app = typer.Typer()


@app.command()
def agenda(
    profile: Profile = DEFAULT_PROFILE,
    drop: Annotated[str | None, typer.Option(metavar="ID", help="Never bring this up.")] = None,
    restore: Annotated[str | None, typer.Option(metavar="ID", help="Undo a drop.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what Teddy means to bring up, soonest first."""
    from teddy.operations import agenda as operations

    runtime = connect()
    if drop is not None:
        operations.drop(runtime, profile, drop)
    if restore is not None:
        operations.restore(runtime, profile, restore)
    found = operations.items(runtime, profile)
    if as_json:
        return say_json(found)
    say_table((item.id, str(item.on), item.when, item.text) for item in found.items)
    if not found.items:
        say("Nothing is coming up.")


@app.command()
def journal(
    profile: Profile = DEFAULT_PROFILE,
    limit: Annotated[int, typer.Option(min=1, max=1_000, help="At most so many.")] = 10,
    good: Annotated[str | None, typer.Option(metavar="RUN", help="It was a good message.")] = None,
    unwelcome: Annotated[
        str | None, typer.Option(metavar="RUN", help="Never raise its subject again.")
    ] = None,
    undo: Annotated[str | None, typer.Option(metavar="RUN", help="Take either back.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what Dreaming wrote or nearly wrote, and why, or say what you thought of it."""
    from teddy.contracts.dreaming import Feedback
    from teddy.operations import journal as operations
    from teddy.operations import profiles

    runtime = connect()
    opinions = ((good, Feedback.GOOD), (unwelcome, Feedback.UNWELCOME), (undo, None))
    given = [operations.give_feedback(runtime, profile, run, each) for run, each in opinions if run]
    items = given or operations.page(runtime, profile, limit).items
    if as_json:
        return say_json({"items": items})
    zone = ZoneInfo(profiles.show(runtime, profile).timezone or "UTC")
    for item in items:
        _say_item(item, zone)
    if not items:
        say("The journal is empty.")


def _say_item(item: "JournalItem", zone: ZoneInfo) -> None:
    say(f"{item.at.astimezone(zone):%a %Y-%m-%d %H:%M}  {item.run_id}  {item.meaning}")
    grounds = [entry.in_full for entry in item.entries] or [
        each.user[:200] for each in item.sources
    ]
    fields = [
        ("message", item.message),
        ("why", item.reason),
        *(("rests on", text) for text in grounds),
        *(("dropped", entry.in_full) for entry in item.dropped),
        ("quiet until", item.quiet_until and f"{item.quiet_until.astimezone(zone):%a %d %b %H:%M}"),
        ("follow-up", item.revisit_at and f"{item.revisit_at.astimezone(zone):%a %d %b %Y}"),
        ("you found it", item.feedback),
    ]
    say_table((f"  {name}", str(value)) for name, value in fields if value)
    say()
