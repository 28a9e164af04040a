"""`validate` and `restore`."""

from typing import Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.options import AsJson, connect
from teddy_cli.output import counted, say, say_json

app = typer.Typer()


@app.command()
def validate(as_json: AsJson = False) -> None:
    """Check every invariant and digest of the stored data. It changes nothing."""
    from teddy.operations import validation

    found = validation.validate(connect())
    if as_json:
        say_json(found)
    else:
        for finding in found.findings:
            say(f"{finding.problem}  {finding.table}  {finding.run_id or '-'}")
        say(f"Found {counted(found.total, 'problem')}." if found.total else "All is in order.")
    raise typer.Exit(1 if found.total else 0)


@app.command()
def restore(
    mark: Annotated[
        bool, typer.Option("--mark", help="The database was restored by other means.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a restored database safe. Nothing is sent until `teddy resume --all`."""
    from teddy.operations import backups

    if not mark:
        raise TeddyError("give --mark")
    marked = backups.mark_restored(connect())
    say_json(marked) if as_json else say("Nothing is sent until `teddy resume --all`.")
