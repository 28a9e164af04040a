"""The picture in a real browser, both on its own and inside an <img>."""

from datetime import UTC, datetime, timedelta

import pytest

from teddy.contracts.scene import SceneState, SceneView
from teddy_web.dimension import draw
from teddy_web.dimension.drawing import SPELL_SECONDS, SPELL_STARTS
from tests.support.browser import STILL, chromium, new_page
from tests.support.scene_views import fresh_view

NOW = datetime.now(UTC)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A spot on the wall that nothing moves across, by day or by night.
WALL = {"x": 330, "y": 130, "width": 1, "height": 1}
LIVELY = {"energy": 5, "variety": 5, "mode": "playful", "momentum": "finished"}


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
    def moves(attempt):
        """Each is a new picture, since a busy machine can miss a whole spell."""
        show(fresh_view(NOW, lease=timedelta(hours=1, seconds=attempt), **LIVELY))
        before = page.screenshot()
        page.wait_for_timeout(500)
        return page.screenshot() != before

    assert any(map(moves, range(2 if motion == "reduce" else 10))) == (motion != "reduce")


@pytest.mark.parametrize(("show", "motion"), [("scene.svg", "no-preference")], indirect=True)
def test_nothing_runs_between_two_spells(page, show):
    def running_at(second):
        return page.evaluate(
            """second => document.getAnimations().filter(each => {
                each.pause();
                each.currentTime = 1000 * second;
                return each.effect.getComputedTiming().progress !== null;
            }).length""",
            second,
        )

    show(fresh_view(NOW, lease=timedelta(hours=1), **LIVELY))
    start, following = SPELL_STARTS[5:7]
    assert running_at(start - 1) == 0
    assert running_at(start + 1) > 10
    assert running_at(start + SPELL_SECONDS + 1) == 0
    assert running_at(following + 1) > 10
