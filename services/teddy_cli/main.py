"""The `teddy` command. A command imports what it needs when it runs, so that help is instant."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.commands import (
    access,
    agenda,
    connect,
    control,
    data,
    field_book,
    importing,
    mcp,
    model,
    profile,
    recall,
    remind,
    runs,
    scene,
    service,
    services,
    status,
    upkeep,
)

app = typer.Typer(
    help="A background life for your AI agent, which you can trust.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
_PANELS = {
    "Start": (services, service, connect, importing, model),
    "Look": (scene, field_book, recall, agenda, status, access, mcp),
    "Steer": (profile, remind, runs, control),
    "Keep": (data, upkeep),
}
for panel, modules in _PANELS.items():
    for module in modules:
        for command in (*module.app.registered_commands, *module.app.registered_groups):
            command.rich_help_panel = panel
        app.add_typer(module.app)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"teddy {version('teddy')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        sys.exit(app(prog_name="teddy", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        if (cause := _cause(error)) is None:
            raise
        if cause:
            typer.echo(f"teddy: {' '.join(cause.split())}", err=True)
        sys.exit(getattr(error, "exit_code", 1))


def _cause(error: Exception) -> str | None:
    """What to tell the person, or None if the error is Teddy's own fault."""
    if isinstance(error, TeddyError):
        return str(error)
    if isinstance(error, typer.TyperException):
        return error.format_message().replace("Value error, ", "")
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)

    from sqlalchemy.exc import DBAPIError

    from teddy.db import troubles

    if trouble := troubles.of_error(error):
        return " ".join(filter(None, trouble))
    if isinstance(error, DBAPIError):
        return f"cannot use the database: {str(error.orig).splitlines()[0]}"
    return None
