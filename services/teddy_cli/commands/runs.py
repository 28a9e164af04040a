"""`run`, `cancel` and `channel test`."""

import time
from contextlib import suppress
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.options import DEFAULT_PROFILE, AnyProfile, AsJson, Profile, connect
from teddy_cli.output import say, say_fields, say_json, when

if TYPE_CHECKING:
    from teddy.contracts.runs import RunItem
    from teddy.operations.preview import Preview
    from teddy.runtime import Runtime

app = typer.Typer()
channel = typer.Typer(help="Check a profile's channel.", no_args_is_help=True)
app.add_typer(channel, name="channel")

Wait = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the end.")
]


class Runnable(StrEnum):
    AMBIENT = auto()
    DREAMING = auto()
    MEMORY = auto()
    HEARTBEAT = auto()


@app.command()
def run(
    job: Runnable,
    profile: Profile = DEFAULT_PROFILE,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show Dreaming's draft and gates; change nothing.")
    ] = False,
    wait: Wait = 0,
    as_json: AsJson = False,
) -> None:
    """Run a job now. Dreaming's gates still apply; the heartbeat looks at all profiles."""
    from teddy.contracts.runs import Job
    from teddy.operations import runs
    from teddy.operations.preview import preview as make_preview

    if preview and job is not Runnable.DREAMING:
        raise TeddyError("--preview goes with dreaming")
    runtime = connect()
    if preview:
        (say_json if as_json else _say_preview)(make_preview(runtime, profile))
    elif job is Runnable.HEARTBEAT:
        from teddy.ambient.close_batches import sweep
        from teddy.runs import jobs

        closed = sweep(runtime)
        for each in jobs.every():
            each.settle(runtime, None)
        say_json({"closed": closed}) if as_json else say(f"Open batches closed: {closed}.")
    else:
        run_id = runs.run(runtime, profile, Job(job))
        (say_json if as_json else say_run)(await_end(runtime, run_id, wait))


@app.command()
def cancel(run: str, profile: AnyProfile = None, as_json: AsJson = False) -> None:
    """Cancel a run that has not answered, or a message that has not left."""
    from teddy.operations import runs

    (say_json if as_json else say_run)(runs.cancel(connect(), profile, run))


@channel.command("test")
def try_channel(
    profile: Profile = DEFAULT_PROFILE, wait: Wait = 60, as_json: AsJson = False
) -> None:
    """Send a test message and wait for its mirror. Exits with 1 unless it arrived."""
    from teddy.contracts.runs import Category, Reason
    from teddy.errors import Conflict
    from teddy.operations import runs

    runtime = connect()
    item = await_end(runtime, runs.test_channel(runtime, profile), wait)
    (say_json if as_json else say_run)(item)
    if item.category in (Category.DELIVERED, Category.SENT):
        return
    if item.reason is Reason.AWAITING_SEND:
        with suppress(Conflict):  # Or it would arrive out of the blue, and block others till then.
            runs.cancel(runtime, profile, item.run_id)
        tried = item.counts.send_attempts
        cause = "the channel cannot be reached" if tried else "no delivery service is running"
        raise TeddyError(f"{cause}, so the test was withdrawn")
    if item.category is Category.PENDING:
        raise TeddyError("no mirror has come; if none will, `teddy resolve` lets Dreaming go on")
    raise TeddyError(f"the test message was not sent; see `teddy explain {item.run_id}`")


def await_end(runtime: "Runtime", run_id: str, seconds: float) -> "RunItem":
    """The run once it has ended, or as it stands when the time is up."""
    from teddy.contracts.runs import Category
    from teddy.operations import runs

    deadline = time.monotonic() + seconds
    while (item := runs.item(runtime, None, run_id)).category is Category.PENDING:
        if time.monotonic() >= deadline:
            break
        time.sleep(0.2)
    return item


@app.command()
def rehearse(profile: Profile = DEFAULT_PROFILE) -> None:
    """Show the first message that Dreaming would write, now or on the eve of an event."""
    from teddy.operations.preview import next_message

    at, found = next_message(connect(), profile)
    if not found.is_silent:
        say(f"At {when(at)}:")
        return _say_preview(found)
    why = found.draft and found.draft.reason
    say(f"Teddy would keep silent. {why or '`teddy agenda` shows what it knows to be coming up.'}")


def say_run(item: "RunItem") -> None:
    say(f"{item.job} run {item.run_id}: {item.category} ({item.reason})")


def _say_preview(preview: "Preview") -> None:
    fields: dict[str, object] = {"blocked by": ", ".join(preview.gates) or "nothing"}
    if draft := preview.draft:
        fields |= {
            "decision": draft.decision,
            "message": draft.message or None,
            "sources": ", ".join(draft.source_ids) or None,
            "revisit": when(draft.revisit_at),
            "reason": draft.reason or None,
        }
    else:
        fields["no draft"] = preview.fault or preview.failure or "no model, or no conversation"
        if preview.refused:
            fields["refused"] = preview.refused.message
    say_fields(fields)
