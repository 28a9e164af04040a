"""`remind`."""

from typing import Annotated

import typer

from teddy_cli.options import DEFAULT_PROFILE, AsJson, Profile, connect
from teddy_cli.output import say, say_json, say_table

app = typer.Typer()


@app.command()
def remind(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Such as: tomorrow at 9 to pay rent")
    ] = None,
    when: Annotated[str | None, typer.Option(help="The time, if it is not in the text.")] = None,
    change: Annotated[
        int | None, typer.Option(metavar="ID", help="Give it a new text or time.")
    ] = None,
    cancel: Annotated[int | None, typer.Option(metavar="ID", help="Cancel it.")] = None,
    profile: Profile = DEFAULT_PROFILE,
    as_json: AsJson = False,
) -> None:
    """Set a reminder. With no text, list them."""
    from teddy.contracts.reminders import NewReminder, ReminderChanges
    from teddy.errors import checked
    from teddy.operations import reminders

    runtime, given = connect(), {"text": " ".join(words or ()) or None, "when": when}
    if cancel is not None:
        reminder = reminders.cancel(runtime, profile, cancel)
        return say_json(reminder) if as_json else say(f"Cancelled: {reminder.text}")
    if change is not None:
        reminder = reminders.change(runtime, profile, change, checked(ReminderChanges, given))
    elif words or when:
        reminder = reminders.add(runtime, profile, checked(NewReminder, given))
    else:
        listed = reminders.listed(runtime, profile)
        if as_json:
            return say_json(listed)
        say_table((str(each.id), each.when, each.text) for each in listed.items)
        return say((listed.items[0].warning or "") if listed.items else "No reminder is set.")
    return say_json(reminder) if as_json else say(reminders.confirmation(reminder))
