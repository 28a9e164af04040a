"""`connect`, with a command for each agent."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from teddy.agents import registry
from teddy.agents.agent import Connectable
from teddy_cli import options
from teddy_cli.output import say, say_fields

app = typer.Typer()
connect = typer.Typer(help="Connect Teddy to an agent or a chat app.", no_args_is_help=True)
app.add_typer(connect, name="connect")


@connect.command("app")
def connect_app(
    profile: options.Profile = options.DEFAULT_PROFILE,
    user: Annotated[
        str, typer.Option(help="Your email address in the app, if others use it too.")
    ] = "",
) -> None:
    """Give the address and a key for Open WebUI, LibreChat or any other chat app."""
    from teddy.integrations.chat_apps import connecting

    runtime = options.connect()
    settings, key = runtime.settings, connecting.key(runtime, profile, user[:200])
    say_fields({"address": connecting.address(settings.public_address, profile), "key": key})
    say("The key is not shown again.")
    for title, step in connecting.STEPS.items():
        say()
        say(f"{title}: {step}")
    if not (settings.chat_url or settings.model_url):
        say()
        say(f"Teddy has no model to relay to yet. Set one at {settings.public_address}/models.")


def _add_command(agent: Connectable) -> None:
    title = agent.title
    summary = f"Connect {agent.product}: its history, the plugin and your chat. Safe to run again."

    @connect.command(agent.name, help=summary)
    def connect_agent(
        home: Annotated[
            Path | None, typer.Option(help=f"{title}'s home; else {agent.usual_home}.")
        ] = None,
        own_profile: Annotated[
            str | None,
            typer.Option(
                f"--{agent.name}-profile", metavar="NAME", help=f"One of {title}'s named profiles."
            ),
        ] = None,
        profile: Annotated[
            str | None,
            typer.Option(
                "--profile", "-p", help=f"Teddy's profile; else it is named as {title}'s is."
            ),
        ] = None,
        chat: Annotated[
            list[str] | None,
            typer.Option(
                metavar="PLATFORM:ID", help="A direct chat of yours, or none. May repeat."
            ),
        ] = None,
        timezone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
        model_url: Annotated[
            str | None,
            typer.Option(metavar="URL", help=f"Dreaming's endpoint, or none; else {title}'s."),
        ] = None,
        model: Annotated[str | None, typer.Option(metavar="NAME", help="Dreaming's model.")] = None,
        days: Annotated[
            int | None, typer.Option(min=0, max=3_650, help="How far back to import; else 30.")
        ] = None,
        command: Annotated[
            Path | None, typer.Option(help=f"The `{agent.name}` program, if it is not on the PATH.")
        ] = None,
        service: Annotated[
            bool | None, typer.Option("--service/--no-service", help="Install a systemd user unit.")
        ] = None,
        test: Annotated[
            bool | None, typer.Option("--test/--no-test", help="Send a test message.")
        ] = None,
        voice: Annotated[
            bool | None,
            typer.Option("--voice/--no-voice", help=f"Write in the voice of {title}'s SOUL.md."),
        ] = None,
        notes: Annotated[
            bool | None,
            typer.Option("--notes/--no-notes", help=f"Take in {title}'s USER.md and MEMORY.md."),
        ] = None,
        yes: Annotated[
            bool, typer.Option("--yes", "-y", help="Take every proposal unasked.")
        ] = False,
        dry_run: Annotated[
            bool, typer.Option("--dry-run", help="Only say what would change.")
        ] = False,
        undo: Annotated[bool, typer.Option("--undo", help="Disconnect.")] = False,
    ) -> None:
        from teddy_cli.connect import steps
        from teddy_cli.connect.questions import Questions

        ask = Questions(agent, yes)
        found = replace(ask.home(home, own_profile), command=command)
        link = steps.link_of(options.connect(), agent, found, profile)
        if undo:
            return steps.undo(link, found, ask, dry_run=dry_run)
        flags = steps.Flags(
            chat or [], timezone, model_url, model, days, command, service, test, voice, notes
        )
        steps.connect(link, found, flags, ask, dry_run=dry_run)


for each in registry.known().values():
    if isinstance(each, Connectable):
        _add_command(each)
