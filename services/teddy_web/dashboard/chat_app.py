"""The address and a key for a chat app."""

from fastapi import APIRouter, Depends, Request, Response

from teddy.integrations.chat_apps import connecting
from teddy.operations import profiles
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import Typed, page
from teddy_web.dashboard.visitors import only_admin

router = APIRouter(prefix="/profiles/{name}/app", dependencies=[Depends(only_admin)])


@router.get("")
@router.post("")
def connect(request: Request, teddy: Teddy, name: str, typed: Typed) -> Response:
    profiles.show(teddy, name)
    made = request.method == "POST" and connecting.key(teddy, name, typed.get("user", "")[:200])
    base = teddy.settings.public_url or request.base_url
    return page(
        request,
        "chat_app.html",
        name=name,
        now=local_now(request, teddy),
        address=connecting.address(str(base), name),
        key=made,
        has_upstream=teddy.settings.chat_url or teddy.settings.model_url,
        steps=connecting.STEPS,
    )
