"""`lore` and `remember`."""

from typing import Annotated, Any

import typer

from teddy.errors import TeddyError, checked
from teddy_cli.entries import say_entries
from teddy_cli.erasing import confirm
from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, Yes, connect
from teddy_cli.output import say, say_json

app = typer.Typer()

On = Annotated[str | None, typer.Option(metavar="DATE", help="Its day, as 2026-05-03, or none.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Its last day, or none.")]
Yearly = Annotated[bool | None, typer.Option("--yearly/--once", help="Whether it recurs.")]


def _an_entry(help: str) -> Any:
    return typer.Option(metavar="ID", help=help)


@app.command()
def lore(
    profile: Profile = DEFAULT_PROFILE,
    everything: Annotated[
        bool, typer.Option("--all", help="List those that no longer hold too.")
    ] = False,
    search: Annotated[str, typer.Option(metavar="WORDS", help="List what matches.")] = "",
    edit: Annotated[int | None, _an_entry("Correct this entry's text or dates.")] = None,
    text: Annotated[str | None, typer.Option(help="With --edit: its new words.")] = None,
    on: On = None,
    until: Until = None,
    yearly: Yearly = None,
    pin: Annotated[int | None, _an_entry("Always tell the agent this entry.")] = None,
    unpin: Annotated[int | None, _an_entry("Tell it only when it matters.")] = None,
    private: Annotated[int | None, _an_entry("Never tell this entry unasked.")] = None,
    not_private: Annotated[int | None, _an_entry("Let it be told again.")] = None,
    topic: Annotated[
        str | None, typer.Option(help="List this topic, or with --edit move it there.")
    ] = None,
    about: Annotated[
        str | None, typer.Option(metavar="RELATION[:NAME]", help="The same for a person.")
    ] = None,
    restore: Annotated[int | None, _an_entry("Make this entry current again.")] = None,
    undo: Annotated[int | None, _an_entry("Take back this entry's last correction.")] = None,
    dismiss: Annotated[int | None, _an_entry("Set this wrong or useless entry aside.")] = None,
    delete: Annotated[int | None, _an_entry("Erase this entry and its exchanges for good.")] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Show the field book, which is what Teddy has noted about the owner, or change an entry."""
    from teddy.contracts.memory import EntryChanges, Listed
    from teddy.operations import erasing, field_book

    corrections = _given(text=text, on=on, until=until, yearly=yearly)
    relation, _, person = (about or "").partition(":")
    filing = _given(topic=topic, about=about and {"relation": relation, "name": person or None})
    corrections |= filing if edit else {}
    if (edit is None) == bool(corrections):
        raise TeddyError(
            "--edit ID goes with --text, --topic, --about, --on, --until, --yearly or --once"
        )
    wanted: list[tuple[int | None, dict[str, Any]]] = [
        (edit, corrections),
        (pin, {"pinned": True}),
        (unpin, {"pinned": False}),
        (private, {"private": True}),
        (not_private, {"private": False}),
        (restore, {"state": "current"}),
        (undo, {"undo": True}),
        (dismiss, {"state": "dismissed"}),
    ]
    asked = [(id, checked(EntryChanges, each)) for id, each in wanted if id is not None]

    runtime = connect()
    entries = [field_book.change(runtime, profile, id, changes) for id, changes in asked]
    if delete is not None:
        confirm(erasing.entry(runtime, profile, delete, dry_run=True), yes=yes)
        erasing.entry(runtime, profile, delete)
    if delete is not None or not asked:
        listed = Listed.ALL if everything else Listed.CURRENT
        only = checked(EntryChanges, _given(topic=topic)).topic
        entries = field_book.entries(
            runtime, profile, listed=listed, query=search, topic=only, about=person or relation
        ).items
    if as_json:
        return say_json({"items": entries})
    if not search:
        entries = sorted(entries, key=lambda entry: entry.last_at, reverse=True)
    say_entries(runtime, profile, entries)
    if not entries:
        say("No entry matches." if search else "The field book is empty.")


@app.command()
def remember(
    text: Annotated[str, typer.Argument(help="A fact, or an event and its date.")],
    profile: Profile = DEFAULT_PROFILE,
    pin: Annotated[bool, typer.Option("--pin", help="Always tell the agent this.")] = False,
    on: On = None,
    until: Until = None,
    yearly: Yearly = None,
    as_json: AsJson = False,
) -> None:
    """Write an entry in the field book. Nothing that Teddy reads will change it."""
    from teddy.contracts.memory import NewEntry
    from teddy.operations import field_book

    new = checked(
        NewEntry, {"text": text, "pinned": pin} | _given(on=on, until=until, yearly=yearly)
    )
    runtime = connect()
    entry = field_book.add(runtime, profile, new)
    if as_json:
        return say_json(entry)
    say_entries(runtime, profile, [entry])


def _given(**options: object) -> dict[str, Any]:
    return {
        name: None if value == "none" and name != "text" else value
        for name, value in options.items()
        if value is not None
    }
