"""Reminders."""

from typing import Annotated

from fastapi import APIRouter, Path

from teddy.contracts.reminders import NewReminder, Reminder, ReminderChanges, Reminders
from teddy.operations import reminders
from teddy_web.access import CONTROL, LORE, Teddy

router = APIRouter(prefix="/v1/profiles/{name}/reminders", tags=["reminders"])

ReminderId = Annotated[int, Path(ge=1, le=2**53)]


@router.get("", dependencies=[LORE])
def get_reminders(teddy: Teddy, name: str) -> Reminders:
    return reminders.listed(teddy, name)


@router.post("", status_code=201, dependencies=[LORE, CONTROL])
def post_reminder(teddy: Teddy, name: str, new: NewReminder) -> Reminder:
    """A time that is past, missing or ambiguous is refused, with a question for the owner."""
    return reminders.add(teddy, name, new)


@router.patch("/{reminder_id}", dependencies=[LORE, CONTROL])
def patch_reminder(
    teddy: Teddy, name: str, reminder_id: ReminderId, changes: ReminderChanges
) -> Reminder:
    return reminders.change(teddy, name, reminder_id, changes)


@router.delete("/{reminder_id}", status_code=204, dependencies=[LORE, CONTROL])
def delete_reminder(teddy: Teddy, name: str, reminder_id: ReminderId) -> None:
    reminders.cancel(teddy, name, reminder_id)
