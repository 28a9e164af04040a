"""`mcp`."""

from typing import Annotated

import typer

from teddy_cli.options import DEFAULT_PROFILE, Profile, connect

app = typer.Typer()


@app.command()
def mcp(
    profile: Profile = DEFAULT_PROFILE,
    recall: Annotated[
        bool, typer.Option("--recall", help="Also past conversations, context and the agenda.")
    ] = False,
    write: Annotated[
        bool, typer.Option("--write", help="Also adding to the field book and correcting it.")
    ] = False,
    remind: Annotated[bool, typer.Option("--remind", help="Also reminders.")] = False,
) -> None:
    """Serve one profile's scene, field book and status to an MCP client."""
    from teddy.integrations import mcp_server
    from teddy.operations import profiles

    runtime = connect()
    profiles.show(runtime, profile)
    mcp_server.build(runtime, profile, recall=recall, write=write, remind=remind).run()
