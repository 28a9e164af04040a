"""`status`, `history`, `explain`, `spending`, `doctor` and `rebuild`."""

from datetime import timedelta
from typing import Annotated, Literal

import typer

from teddy_cli.options import DEFAULT_PROFILE, AnyProfile, AsJson, Profile, connect
from teddy_cli.output import counted, say, say_json

app = typer.Typer()

# Spelled out, since the enums would bring Pydantic into `teddy --help`.
JobName = Literal["ambient", "dreaming", "memory", "reminder", "channel_test"]
CategoryName = Literal[
    "published",
    "fallback",
    "delivered",
    "sent",
    "suppressed",
    "pending",
    "timed_out",
    "unresolved",
    "failed",
]


@app.command()
def status(
    profile: Profile = DEFAULT_PROFILE,
    everyone: Annotated[
        bool, typer.Option("--all", help="All profiles, grouped by reason.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say what Teddy last did, what it is waiting for, and until when."""
    from teddy.operations.profiles import zone
    from teddy.operations.status import fleet, profile_status
    from teddy_cli import reports

    if everyone:
        (say_json if as_json else reports.say_fleet)(fleet(connect()))
    else:
        present = profile_status(runtime := connect(), profile)
        say_json(present) if as_json else reports.say_status(present, zone(runtime, profile))


@app.command()
def history(
    profile: Profile = DEFAULT_PROFILE,
    job: Annotated[JobName | None, typer.Option(help="Only this job's runs.")] = None,
    category: Annotated[CategoryName | None, typer.Option(help="Only runs of this kind.")] = None,
    limit: Annotated[int, typer.Option(help="How many runs to show.")] = 20,
    cursor: Annotated[str | None, typer.Option(help="Go on after an earlier page.")] = None,
    as_json: AsJson = False,
) -> None:
    """List runs, newest first, the silent ones too."""
    from teddy.contracts.runs import Category, Job
    from teddy.operations import profiles, status
    from teddy_cli import reports

    page = status.history(
        runtime := connect(),
        profile,
        job=Job(job) if job else None,
        category=Category(category) if category else None,
        cursor=cursor,
        limit=limit,
    )
    say_json(page) if as_json else reports.say_history(page, profiles.zone(runtime, profile))


@app.command()
def explain(run: str, profile: AnyProfile = None, as_json: AsJson = False) -> None:
    """Show a run's timeline, why it ended as it did, and what to do."""
    from teddy.operations import profiles, status
    from teddy_cli import reports

    explained = status.explain(runtime := connect(), profile, run)
    zone = profiles.zone(runtime, explained.profile)
    say_json(explained) if as_json else reports.say_explanation(explained, zone)


@app.command()
def spending(
    profile: Profile = DEFAULT_PROFILE,
    days: Annotated[int, typer.Option(min=1, max=90, help="How far back to look.")] = 14,
    as_json: AsJson = False,
) -> None:
    """Show the chat model's tokens, by day and job."""
    from teddy.operations.spending import show
    from teddy_cli import reports

    (say_json if as_json else reports.say_spending)(show(connect(), profile, days))


@app.command()
def doctor(
    probe: Annotated[bool, typer.Option(help="Ask each model one invented question.")] = True,
    wait: Annotated[
        int, typer.Option(min=1, max=86_400, metavar="SECONDS", help="How long a model may take.")
    ] = 120,
    as_json: AsJson = False,
) -> None:
    """Check the database, the broker, each service and the model. Exits with 1 if one fails."""
    from teddy_cli.doctor import examine

    checks = []
    for check in examine(timedelta(seconds=wait) if probe else None):
        checks.append(check)
        if not as_json:
            say(f"{check.result:<8} {check.name:<15} {check.detail}")
            if check.fix:
                say(f"{'':<24} {check.fix}")
    healthy = all(check.result != "failed" for check in checks)
    if as_json:
        say_json({"healthy": healthy, "checks": checks})
    raise typer.Exit(0 if healthy else 1)


@app.command()
def rebuild(as_json: AsJson = False) -> None:
    """Write every profile's history anew from the ledger and receipts. Teddy may keep running."""
    from teddy_status import audit

    runs = audit.rebuild(connect())
    say_json({"runs": runs}) if as_json else say(f"Rebuilt the history of {counted(runs, 'run')}.")
