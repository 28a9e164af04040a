"""`open` and `token`."""

import sys
from typing import Annotated, Any

import typer

from teddy.errors import TeddyError, checked
from teddy_cli.options import DEFAULT_PROFILE, AnyProfile, AsJson, Profile, connect
from teddy_cli.output import say, say_json, when

app = typer.Typer()
token = typer.Typer(help="Make, list and revoke tokens.", no_args_is_help=True)
app.add_typer(token, name="token")

Everyone = Annotated[bool, typer.Option("--all", help="Reaching all profiles, not just one.")]
Label = Annotated[str, typer.Option(help="What it is for, to tell it apart in the list.")]
ExpiresIn = Annotated[
    str | None, typer.Option(metavar="DURATION", help="Such as 90d; else it lasts until revoked.")
]


@app.command("open")
def open_dashboard(
    profile: AnyProfile = None,
    browser: Annotated[bool, typer.Option(help="Also open it, if this is a terminal.")] = True,
    as_json: AsJson = False,
) -> None:
    """Open the dashboard as the admin, with a link that works once."""
    import webbrowser

    from teddy.operations import access

    link = access.create_link(connect(), name=profile)
    if as_json:
        return say_json(link)
    say(link.url)
    say(f"It logs in once, until {when(link.expires_at)}, while Teddy is up.", aside=True)
    if browser and sys.stdout.isatty():
        webbrowser.open(link.url)


@token.command()
def create(
    scopes: Annotated[
        list[str],
        typer.Option(
            "--scope",
            "-s",
            help="ingest, scene, lore, recall (which reads conversations), status, control, "
            "or with --all metrics. Give one or more.",
        ),
    ],
    profile: AnyProfile = None,
    everyone: Everyone = False,
    label: Label = "",
    expires_in: ExpiresIn = None,
    as_json: AsJson = False,
) -> None:
    """Make a token and print it, this once."""
    named = " ".join(scopes).lower().replace(",", " ").split()
    request = {"scopes": named, "label": label, "expires_in": expires_in}
    _issue(_whose(profile, everyone), request, "token", as_json)


@token.command()
def embed(
    profile: Profile = DEFAULT_PROFILE,
    label: Label = "embed",
    expires_in: ExpiresIn = None,
    as_json: AsJson = False,
) -> None:
    """Make a link to the live picture alone. Add /scene.svg to it for an <img>."""
    request = {"scopes": ["scene"], "label": label, "expires_in": expires_in}
    _issue(profile, request, "embed_url", as_json)


@token.command("list")
def list_tokens(
    profile: AnyProfile = None, everyone: Everyone = False, as_json: AsJson = False
) -> None:
    """List a profile's tokens and embed links, without their secrets."""
    from teddy.operations import access

    tokens = access.list_tokens(connect(), _whose(profile, everyone))
    if as_json:
        return say_json({"items": tokens})
    for each in tokens:
        ends = f"  until {when(each.expires_at)}" if each.expires_at else ""
        made = f"{each.created_at.astimezone():%Y-%m-%d}"
        say(f"{each.id}  {made}  {','.join(each.scopes)}{ends}  {each.label}".rstrip())
    if not tokens:
        say("There are no such tokens.")


@token.command()
def revoke(
    token_id: Annotated[str, typer.Argument(metavar="ID", help="As `teddy token list` shows it.")],
    profile: AnyProfile = None,
) -> None:
    """Revoke a token or an embed link, and end the logins that were made with it."""
    from teddy.operations import access

    access.revoke_token(connect(), profile, token_id)
    say(f"Revoked {token_id}.")


def _whose(profile: str | None, everyone: bool) -> str | None:
    if everyone and profile is not None:
        raise TeddyError("give --profile or --all, not both")
    return None if everyone else profile or DEFAULT_PROFILE


def _issue(name: str | None, request: dict[str, Any], printed: str, as_json: bool) -> None:
    from teddy.contracts.access import TokenRequest
    from teddy.operations import access

    asked = checked(TokenRequest, request)
    made = access.create_token(connect(), name, asked)
    if as_json:
        return say_json(made)
    say(getattr(made, printed))
    say(f"It is not shown again. `teddy token revoke {made.id}` ends it.", aside=True)
