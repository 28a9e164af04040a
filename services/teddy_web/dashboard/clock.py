"""In which zone a page shows its times."""

from datetime import datetime
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from fastapi import Request
from pydantic import ValidationError

from teddy.contracts.profile import ProfileSettings
from teddy.operations import profiles
from teddy.runtime import Runtime


def browsers_zone(request: Request) -> ZoneInfo | None:
    """As the pages' script has noted it."""
    try:
        return ProfileSettings(timezone=unquote(request.cookies["teddy_zone"])).zone
    except (KeyError, ValidationError):
        return None


def local_now(request: Request, teddy: Runtime) -> datetime:
    """In the profile's zone if it has one, and else in the browser's."""
    name = request.path_params.get("name")
    zone = (name and profiles.zone(teddy, name)) or browsers_zone(request)
    return teddy.db.now().astimezone(zone or ZoneInfo("UTC"))
