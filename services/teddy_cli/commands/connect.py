"""`connect hermes`."""

from pathlib import Path
from typing import Annotated

import typer

from teddy_cli import options

app = typer.Typer()
connect = typer.Typer(help="Connect Teddy to an agent.", no_args_is_help=True)
app.add_typer(connect, name="connect")


@connect.command()
def hermes(
    home: Annotated[
        Path | None, typer.Option(help="Hermes's home; else HERMES_HOME or ~/.hermes.")
    ] = None,
    hermes_profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of Hermes's named profiles.")
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option("--profile", "-p", help="Teddy's profile; else it is named as Hermes's is."),
    ] = None,
    chat: Annotated[
        list[str] | None,
        typer.Option(metavar="PLATFORM:ID", help="A direct chat of yours, or none. May repeat."),
    ] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
    model_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Dreaming's endpoint, or none; else Hermes's.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Dreaming's model.")] = None,
    days: Annotated[
        int | None, typer.Option(min=0, max=3_650, help="How far back to import; else 30.")
    ] = None,
    command: Annotated[
        Path | None, typer.Option(help="The `hermes` program, if it is not on the PATH.")
    ] = None,
    service: Annotated[
        bool | None, typer.Option("--service/--no-service", help="Install a systemd user unit.")
    ] = None,
    test: Annotated[
        bool | None, typer.Option("--test/--no-test", help="Send a test message.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Take every proposal unasked.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Disconnect.")] = False,
) -> None:
    """Connect Hermes Agent: its history, the plugin and your chat. Safe to run again."""
    from teddy_cli.connect import steps
    from teddy_cli.connect.questions import Questions

    ask = Questions(yes)
    found = ask.home(home, hermes_profile)
    link = steps.link_of(options.connect(), found, profile)
    if undo:
        return steps.undo(link, found, ask, dry_run=dry_run)
    flags = steps.Flags(chat or [], timezone, model_url, model, days, command, service, test)
    steps.connect(link, found, flags, ask, dry_run=dry_run)
