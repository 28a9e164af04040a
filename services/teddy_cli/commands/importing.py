"""`import`."""

from pathlib import Path
from typing import Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say

app = typer.Typer()


@app.command("import")
def import_(
    path: Path,
    chats: Annotated[
        list[str] | None,
        typer.Option(
            "--chat", help="The owner's direct chat with the agent, such as telegram:123."
        ),
    ] = None,
    no_chats: Annotated[
        bool, typer.Option("--no-chats", help="Take only the agent's terminal sessions.")
    ] = False,
    no_wait: Annotated[
        bool, typer.Option("--no-wait", help="Leave the reading to the services, and end at once.")
    ] = False,
    notes: Annotated[
        bool | None, typer.Option("--notes/--no-notes", help="Take in Claude.ai's memories.json.")
    ] = None,
    profile: Profile = DEFAULT_PROFILE,
    as_json: AsJson = False,
) -> None:
    """Take in a chat export, a message file or an agent's home. Safe to interrupt and repeat."""
    from teddy_cli import import_report, import_summary

    if chats and no_chats:
        raise TeddyError("give either --chat or --no-chats")
    runtime = connect()
    known = import_summary.known(runtime, profile)
    try:
        report = import_report.import_path(runtime, profile, path, [] if no_chats else chats)
    except KeyboardInterrupt:
        say("Interrupted. What was read is kept; import again for the rest.", aside=True)
        raise
    if not as_json:
        import_report.say_report(report, as_json=False)
    if notes is not False:
        import_report.offer_notes(runtime, profile, report, agreed=bool(notes))
    if not (no_wait or report.exit_status):
        try:
            import_summary.await_reading(runtime, profile)
        except KeyboardInterrupt:
            say("Interrupted. All is imported, and Teddy reads the rest while it runs.", aside=True)
            raise
    learned = import_summary.since(runtime, profile, known)
    if as_json:
        import_report.say_report(report, as_json=True, learned=learned.counts())
    elif not report.exit_status:
        learned.say(runtime, profile)
    raise typer.Exit(report.exit_status)
