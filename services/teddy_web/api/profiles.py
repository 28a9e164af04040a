"""Profiles and their settings."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request

from teddy.contracts.profile import PROFILE_NAME
from teddy.contracts.values import Contract
from teddy.operations import profiles
from teddy.operations.profiles import ProfileView
from teddy_web.access import ADMIN, CONTROL, STATUS, Caller, Teddy, require_for_settings

router = APIRouter(prefix="/v1/profiles", tags=["profiles"])

_EXAMPLE = {"timezone": "Europe/Berlin", "ambient": {"min_interval": "10m"}}


class Names(Contract):
    items: list[str]
    next: str | None


@router.get("", dependencies=[STATUS])
def list_profiles(
    teddy: Teddy,
    cursor: Annotated[str | None, Query(pattern=PROFILE_NAME)] = None,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
) -> Names:
    names = profiles.names(teddy, cursor or "", limit + 1)
    return Names(items=names[:limit], next=names[limit - 1] if len(names) > limit else None)


@router.put("/{name}", dependencies=[CONTROL])
def put_profile(
    teddy: Teddy,
    caller: Caller,
    name: str,
    changes: Annotated[dict[str, Any] | None, Body(examples=[_EXAMPLE])] = None,
) -> ProfileView:
    """Creates the profile, or merges the given settings into its present ones."""
    require_for_settings(caller, changes)
    return profiles.put(teddy, name, changes or {})


@router.get("/{name}", dependencies=[CONTROL])
def get_profile(teddy: Teddy, name: str) -> ProfileView:
    return profiles.show(teddy, name)


@router.delete("/{name}", status_code=204, dependencies=[ADMIN])
def delete_profile(request: Request, teddy: Teddy, name: str) -> None:
    """Deletes the profile and all its data. The default profile comes back empty."""
    request.app.state.uploads.drop(name)
    profiles.delete(teddy, name)
