"""`validate`, `backup`, `restore`, `export` and `forget`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, Yes, connect
from teddy_cli.output import counted, say, say_json, when

if TYPE_CHECKING:
    from teddy.runs.restore_marker import Marked

app = typer.Typer()

_PIPE = Path("-")


@app.command()
def validate(as_json: AsJson = False) -> None:
    """Check every invariant and digest of the stored data. It changes nothing."""
    from teddy.operations import validation

    found = validation.validate(connect())
    if as_json:
        say_json(found)
    elif found.total:
        for each in found.findings:
            ids = {"table": each.table, "profile": each.profile, "run": each.run_id}
            say(f"{each.problem}: {', '.join(f'{kind} {id}' for kind, id in ids.items() if id)}")
        say(f"Found {counted(found.total, 'problem')}.")
    else:
        say("All is in order.")
    raise typer.Exit(1 if found.total else 0)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Such as teddy.jsonl.gz; - is standard output.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite an older backup.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save all profiles to one file. Teddy may keep running."""
    from teddy.operations import backups

    if file != _PIPE:
        made = backups.back_up(connect(), file.expanduser(), replace=replace)
    elif as_json or sys.stdout.isatty():
        raise TeddyError("with -, send the output to a file or a program, and leave out --json")
    else:
        made = backups.stream(connect(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    if as_json:
        return say_json(made)
    say(f"Backed up {counted(made.rows, 'row')}.", aside=file == _PIPE)


@app.command()
def restore(
    file: Annotated[Path | None, typer.Argument(help="A backup; - is standard input.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Lose the data that the database holds now.")
    ] = False,
    check: Annotated[bool, typer.Option("--check", help="Only check the file.")] = False,
    mark: Annotated[
        bool, typer.Option("--mark", help="Take no file: the database was restored by other means.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Restore a backup. Nothing is sent afterwards until `teddy resume --all`."""
    from teddy.operations import backups
    from teddy.runtime import Runtime
    from teddy.settings import load_settings

    if mark and not (file or check or replace):
        marked = backups.mark_restored(connect())
        return say_json(marked) if as_json else _say_marked(marked)
    if mark or file is None:
        raise TeddyError("give either a backup file, or --mark alone")
    with _rereadable(file) as opened:
        if check:
            header = backups.check(opened)
            whole = f"The backup of {when(header.made_at)} is whole."
            return say_json(header) if as_json else say(whole)
        restored = backups.restore(Runtime.of(load_settings()), opened, replace=replace)
    if as_json:
        return say_json(restored)
    say(f"Restored {counted(restored.rows, 'row')} from the backup of {when(restored.made_at)}.")
    _say_marked(restored.marked)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Such as teddy-export.zip.")],
    profile: Profile = DEFAULT_PROFILE,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save a profile's field book and conversations, to read or to import elsewhere."""
    from teddy.operations import exporting

    made = exporting.export(connect(), profile, file.expanduser(), replace=replace)
    if as_json:
        return say_json(made)
    say(f"Exported {counted(made.sources, 'exchange')} and the field book to {file}.")


@app.command()
def forget(
    profile: Profile = DEFAULT_PROFILE,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Delete a profile's conversations, scenes and lore for good. Its settings stay."""
    from teddy.operations import forgetting, profiles

    runtime = connect()
    if not yes and sys.stdin.isatty():
        stored = counted(profiles.source_count(runtime, profile), "exchange")
        asked = f"Forget all that {profile!r} has said, {stored} and the field book, for good?"
        typer.confirm(asked, abort=True, err=True)
    gone = forgetting.forget(runtime, profile)
    if as_json:
        return say_json(gone)
    say(f"Forgot {counted(gone.sources, 'source')}, {counted(gone.scenes, 'scene')} and all lore.")
    say("Backups still hold them, and so does your agent.")


def _say_marked(marked: "Marked") -> None:
    if marked.handoffs_unknown:
        say(f"{counted(marked.handoffs_unknown, 'open message')} will count as sent.")
    say("Nothing is sent until `teddy resume --all`.")


@contextmanager
def _rereadable(file: Path) -> Iterator[IO[bytes]]:
    """A backup is read twice: once to check it, and once to load it."""
    with sys.stdin.buffer if file == _PIPE else file.expanduser().open("rb") as opened:
        if opened.seekable():
            yield opened
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(opened, copy)
                yield copy
