"""Dimension as a reply."""

from fastapi import Response

from teddy.operations import scenes
from teddy.runtime import Runtime
from teddy_web.dimension import draw
from teddy_web.headers import PICTURE_POLICY


class Picture(Response):
    media_type = "image/svg+xml"


def picture_of(runtime: Runtime, name: str) -> Picture:
    """Never to be cached, since it counts down to the end of the lease from when it is drawn."""
    drawn = draw(scenes.scene(runtime, name), runtime.db.now())
    return Picture(drawn, headers={"Content-Security-Policy": PICTURE_POLICY})
