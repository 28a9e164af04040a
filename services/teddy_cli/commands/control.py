"""`pause`, `resume` and `resolve`."""

from typing import Annotated, Literal

import typer

from teddy.errors import TeddyError
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say, say_json, when

app = typer.Typer()

Everyone = Annotated[bool, typer.Option("--all", help="For all profiles at once.")]


@app.command()
def pause(
    duration: Annotated[str | None, typer.Argument(help="Such as 3d; else until resumed.")] = None,
    profile: Profile = DEFAULT_PROFILE,
    everyone: Everyone = False,
    as_json: AsJson = False,
) -> None:
    """Keep Dreaming from writing. Ambient goes on."""
    from teddy.contracts.values import parse_duration
    from teddy.operations import control, profiles

    try:
        length = None if duration is None else parse_duration(duration)
    except ValueError as error:
        raise TeddyError(f"{duration!r} is no duration: {error}") from None
    if length is not None and not length:
        raise TeddyError("the duration must be more than zero; `teddy resume` lifts a pause")
    until = control.pause(runtime := connect(), None if everyone else profile, length)
    zone = None if everyone else profiles.zone(runtime, profile)
    say_json({"paused_until": until}) if as_json else say(f"Paused until {when(until, zone)}.")


@app.command()
def resume(
    profile: Profile = DEFAULT_PROFILE, everyone: Everyone = False, as_json: AsJson = False
) -> None:
    """Lift a pause. The pause of all profiles and a profile's own are lifted apart."""
    from teddy.operations import control

    until = control.resume(connect(), None if everyone else profile)
    if as_json:
        say_json({"paused_until": until})
    elif until:
        say(f"All profiles stay paused until {when(until)}; `teddy resume --all` lifts that.")
    else:
        say("Resumed.")


@app.command()
def resolve(
    decision: Annotated[
        Literal["assume_sent", "assume_not_sent", "release"] | None,
        typer.Argument(help="By default a message counts as sent, and a batch is released."),
    ] = None,
    profile: Profile = DEFAULT_PROFILE,
    as_json: AsJson = False,
) -> None:
    """End a stuck handoff or batch, and record the decision. Nothing is ever sent again."""
    from teddy.contracts.receipts import Decision
    from teddy.operations import control

    resolution = control.resolve(connect(), profile, Decision(decision) if decision else None)
    if as_json:
        say_json(resolution)
    else:
        say(f"Recorded {resolution.decision} for run {resolution.run_id}.")
