"""What the commands have in common."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from teddy.runtime import Runtime

DEFAULT_PROFILE = "default"

Profile = Annotated[str, typer.Option("--profile", "-p", help="The profile to act on.")]
AnyProfile = Annotated[
    str | None, typer.Option("--profile", "-p", help="Look in this profile only.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def connect() -> "Runtime":
    """The home's own database migrates by itself; one that others may share waits to be told."""
    from teddy import schema
    from teddy.db import revisions
    from teddy.runs import saved_endpoints
    from teddy.runtime import Runtime
    from teddy.settings import load_settings

    runtime = Runtime.of(load_settings())
    try:
        schema.check(runtime.db)
    except revisions.UnusableSchema:
        if runtime.settings.database_url:
            raise
        schema.migrate(runtime.db)
    with runtime.db.read() as tx:
        saved_endpoints.take_up(runtime, tx)
    return runtime
