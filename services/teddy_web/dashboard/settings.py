"""A profile's settings, and forgetting or deleting it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from teddy.contracts.access import Grant, Scope
from teddy.errors import Invalid, NotFound
from teddy.operations import erasing, forgetting, profiles, runs
from teddy.runtime import Runtime
from teddy_web.access import Teddy, require_for_settings
from teddy_web.dashboard import fields
from teddy_web.dashboard.clock import browsers_zone, local_now
from teddy_web.dashboard.rendering import Refused, Typed, page, see
from teddy_web.dashboard.visitors import Visitor, needs, only_admin

router = APIRouter(prefix="/profiles/{name}", dependencies=[needs(Scope.CONTROL)])


def save(teddy: Runtime, visitor: Grant, name: str, typed: Mapping[str, str]) -> Refused | None:
    """Through the operation that the API and the command use."""
    form, present = typed.get("form", ""), profiles.show(teddy, name).model_dump()
    if form not in (*fields.FORMS, "channel"):
        raise NotFound("there is no such form")
    try:
        if form == "channel":
            changes = fields.channel_changes(typed.get("kind", ""), typed)
        else:
            changes = fields.FORMS[form].changes(typed, present)
        require_for_settings(visitor, changes)
        expiring = erasing.by_settings(teddy, name, changes)
        if expiring and typed.get("erase") != (agreed := typed.get(fields.KEEP, "").strip() or "-"):
            return Refused(form, {**typed, "erase": agreed}, {fields.KEEP: expiring.warning})
        profiles.put(teddy, name, changes)
    except Invalid as error:
        typed = {key: value for key, value in typed.items() if key != "erase"}
        return Refused(form, typed, fields.causes_by_field(error.causes))
    return None


def for_forms(request: Request, teddy: Runtime, name: str) -> dict[str, Any]:
    """What a page needs in order to show any of the forms."""
    return {
        "name": name,
        "now": local_now(request, teddy),
        "profile": profiles.show(teddy, name).model_dump(),
        "forms": fields.FORMS,
        "zones": fields.ZONES,
        "suggested_zone": browsers_zone(request),
        "installed": {fields.KEEP: fields.length(teddy.settings.keep_conversations)},
        "has_model": teddy.settings.model_url is not None,
    }


@router.get("/settings")
def settings(request: Request, teddy: Teddy, name: str) -> Response:
    return _page(request, teddy, name, None)


@router.post("/settings")
def change(request: Request, teddy: Teddy, visitor: Visitor, name: str, typed: Typed) -> Response:
    if refused := save(teddy, visitor, name, typed):
        return _page(request, teddy, name, refused)
    return see(f"/profiles/{name}/settings", typed["form"], done="set")


@router.post("/channel/test")
def test_channel(teddy: Teddy, visitor: Visitor, name: str) -> Response:
    run_id = runs.test_channel(teddy, name)
    where = f"runs/{run_id}" if Scope.STATUS in visitor.scopes else "settings"
    return see(f"/profiles/{name}/{where}", done="testing")


@router.post("/forget")
def forget(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    if refused := _unless_named("forget", name, typed):
        return _page(request, teddy, name, refused)
    request.app.state.uploads.drop(name)
    forgetting.forget(teddy, name)
    return see(f"/profiles/{name}/settings", done="forgotten")


@router.post("/delete", dependencies=[Depends(only_admin)])
def delete(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    if refused := _unless_named("delete", name, typed):
        return _page(request, teddy, name, refused)
    request.app.state.uploads.drop(name)
    with suppress(NotFound):  # The second tap of two.
        profiles.delete(teddy, name)
    return see("/fleet", "profiles", done="profile_deleted")


def _unless_named(form: str, name: str, typed: Mapping[str, str]) -> Refused | None:
    is_named = typed.get("name", "").strip() == name
    return None if is_named else Refused(form, typed, {"name": f"type {name} to go on"})


def _page(request: Request, teddy: Runtime, name: str, refused: Refused | None) -> Response:
    shown = for_forms(request, teddy, name)
    return page(
        request,
        "settings.html",
        422 if refused else 200,
        refused=refused,
        stored=profiles.source_count(teddy, name),
        **shown,
    )
