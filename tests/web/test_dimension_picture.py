"""The picture in a real browser, both on its own and inside an <img>."""

from datetime import UTC, datetime, timedelta

import pytest

from teddy.contracts.scene import SceneState, SceneView
from teddy_web.dimension import draw
from tests.support.browser import STILL, chromium, new_page
from tests.support.scene_views import fresh_view

NOW = datetime.now(UTC)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A spot on the wall that nothing moves across, by day or by night.
WALL = {"x": 330, "y": 130, "width": 1, "height": 1}


@pytest.fixture(params=["no-preference", "reduce"])
def motion(request):
    return request.param


@pytest.fixture
def page(motion):
    with chromium(*[STILL] if motion == "reduce" else []) as browser:
        yield new_page(browser, viewport={"width": 960, "height": 600}, reduced_motion=motion)


@pytest.fixture(params=["scene.svg", "page.html"])
def show(request, page):
    def show(view):
        headers = {"Content-Type": "image/svg+xml", "Content-Security-Policy": POLICY}
        embedding = '<body style="margin:0"><img src="scene.svg" width="960">'
        page.route("**/scene.svg", lambda it: it.fulfill(body=draw(view, NOW), headers=headers))
        page.route("**/page.html", lambda it: it.fulfill(body=embedding, content_type="text/html"))
        page.goto(f"http://127.0.0.1/{request.param}")

    return show


def test_the_bear_falls_asleep_by_itself_when_the_lease_ends(page, show):
    show(SceneView(state=SceneState.STALE))
    night = page.screenshot(clip=WALL)

    show(fresh_view(NOW, lease=timedelta(seconds=3)))
    assert page.screenshot(clip=WALL) != night
    for _ in range(60):
        page.wait_for_timeout(250)
        if page.screenshot(clip=WALL) == night:
            return
    pytest.fail("the bear stayed awake")


def test_the_picture_moves_unless_motion_is_reduced(page, show, motion):
    show(fresh_view(NOW, energy=5, variety=5, mode="playful", momentum="finished"))
    before = page.screenshot()
    page.wait_for_timeout(500)
    assert (page.screenshot() == before) == (motion == "reduce")
