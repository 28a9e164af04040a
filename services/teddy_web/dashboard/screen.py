"""Dimension alone: for a second screen, and for embedding by a scene-only link."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from teddy.contracts.access import Scope
from teddy.errors import NotFound
from teddy.operations import access, scenes
from teddy_web.access import Teddy
from teddy_web.dashboard.rendering import page
from teddy_web.dashboard.visitors import needs
from teddy_web.headers import EMBED_POLICY
from teddy_web.picture import picture_of

router = APIRouter()


def _embedded_profile(teddy: Teddy, token: str) -> str:
    """Any other token is refused here, so that nobody learns to put one in an address."""
    grant = access.grant_of_token(teddy, token)
    if not (grant and grant.embeds and grant.profile):
        raise NotFound("this link is wrong, revoked or expired")
    return grant.profile


Embedded = Annotated[str, Depends(_embedded_profile)]


@router.get("/profiles/{name}/screen", dependencies=[needs(Scope.SCENE)])
def screen(request: Request, teddy: Teddy, name: str) -> Response:
    view = scenes.scene(teddy, name)
    return page(request, "screen.html", view=view, base=f"/profiles/{name}")


@router.get("/profiles/{name}/scene.svg", dependencies=[needs(Scope.SCENE)])
def picture(teddy: Teddy, name: str) -> Response:
    return picture_of(teddy, name)


@router.get("/embed/{token}")
def embedded_screen(request: Request, teddy: Teddy, token: str, name: Embedded) -> Response:
    response = page(request, "screen.html", view=scenes.scene(teddy, name), base=f"/embed/{token}")
    response.headers["Content-Security-Policy"] = EMBED_POLICY
    return response


@router.get("/embed/{token}/scene.svg")
def embedded_picture(teddy: Teddy, name: Embedded) -> Response:
    return picture_of(teddy, name)
