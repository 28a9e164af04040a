"""`mcp`."""

import typer

from teddy_cli.options import DEFAULT_PROFILE, Profile, connect

app = typer.Typer()


@app.command()
def mcp(profile: Profile = DEFAULT_PROFILE) -> None:
    """Serve one profile's scene, field book and status to an MCP client, read-only."""
    from teddy.operations import profiles
    from teddy_cli import mcp_server

    runtime = connect()
    profiles.show(runtime, profile)
    mcp_server.build(runtime, profile).run()
