"""`import`."""

from pathlib import Path

import typer

from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect

app = typer.Typer()


@app.command("import")
def import_(path: Path, profile: Profile = DEFAULT_PROFILE, as_json: AsJson = False) -> None:
    """Take in conversations from a file, a folder or a zip. Safe to interrupt and to repeat."""
    from teddy_cli import backlog

    report = backlog.import_path(connect(), profile, path)
    report.say(as_json=as_json)
    raise typer.Exit(report.exit_status)
