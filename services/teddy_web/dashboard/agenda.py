"""The agenda: adding to it, changing a reminder, dropping an item, and undoing that."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError

from teddy.contracts.access import Grant, Scope
from teddy.contracts.agenda import AgendaItem
from teddy.contracts.memory import Kind, NewEntry
from teddy.contracts.reminders import NewReminder, ReminderChanges
from teddy.errors import Invalid, NotFound, TeddyError
from teddy.operations import agenda, reminders, status
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import Refused, Typed, page, see
from teddy_web.dashboard.visitors import Visitor, needs

router = APIRouter(prefix="/profiles/{name}/agenda", dependencies=[needs(Scope.LORE)])

_CONTROL = needs(Scope.CONTROL)


@router.get("")
def coming_up(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name)


@router.post("/events", dependencies=[_CONTROL])
def add_event(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    def add() -> str:
        item = agenda.add(teddy, name, NewEntry(text=typed.get("text", ""), kind=Kind.EVENT))
        return f"Added, {item.when}: {item.text}"

    return _after(request, teddy, name, "event", typed, add)


@router.post("/reminders", dependencies=[_CONTROL])
def add_reminder(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    def add() -> str:
        return reminders.confirmation(reminders.add(teddy, name, NewReminder.model_validate(typed)))

    return _after(request, teddy, name, "reminder", typed, add)


@router.post("/reminders/{id}", dependencies=[_CONTROL])
def change_reminder(request: Request, teddy: Teddy, name: str, id: int, typed: Typed) -> Response:
    def change() -> str:
        changes = ReminderChanges.model_validate({k: v for k, v in typed.items() if v.strip()})
        return reminders.confirmation(reminders.change(teddy, name, id, changes))

    return _after(request, teddy, name, f"r{id}", typed, change)


@router.post("/{item_id}/drop")
def drop(request: Request, teddy: Teddy, visitor: Visitor, name: str, item_id: str) -> Response:
    try:
        dropped = agenda.drop(teddy, name, item_id, visitor.scopes)
    except NotFound:  # The second tap of two.
        return see(f"/profiles/{name}/agenda", done="dropped")
    return _page(request, teddy, name, dropped=dropped)


@router.post("/{item_id}/restore")
def restore(teddy: Teddy, name: str, item_id: str) -> Response:
    agenda.restore(teddy, name, item_id)
    return see(f"/profiles/{name}/agenda", done="taken_back")


def _after(
    request: Request, teddy: Runtime, name: str, form: str, typed: Typed, act: Callable[[], str]
) -> Response:
    try:
        return _page(request, teddy, name, said=act())
    except ValidationError as error:
        cause = next(iter(Invalid(error.errors()).causes.values()))
    except TeddyError as error:
        cause = str(error)
    return _page(request, teddy, name, Refused(form, typed, {"text": cause}))


def _page(
    request: Request,
    teddy: Runtime,
    name: str,
    refused: Refused | None = None,
    said: str | None = None,
    dropped: AgendaItem | None = None,
) -> Response:
    visitor: Grant = request.state.visitor
    return page(
        request,
        "agenda.html",
        422 if refused else 200,
        name=name,
        now=local_now(request, teddy),
        items=agenda.items(teddy, name, quoting=Scope.RECALL in visitor.scopes).items,
        status=Scope.STATUS in visitor.scopes and status.profile_status(teddy, name),
        refused=refused,
        said=said,
        dropped=dropped,
    )
