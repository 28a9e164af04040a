import re
from datetime import UTC, datetime, timedelta
from itertools import product
from xml.etree import ElementTree

import pytest

from teddy.contracts.scene import (
    Activity,
    Focus,
    Location,
    Metrics,
    Mode,
    Momentum,
    SceneKind,
    SceneState,
    SceneView,
)
from teddy_web.dimension import describe, draw
from tests.support.scene_views import fresh_view

NOW = datetime.now(UTC)
SVG = "{http://www.w3.org/2000/svg}"
CATEGORIES = (Location, Activity, Focus, Mode, Momentum)
VALUES = {field.__name__.lower(): list(field) for field in CATEGORIES} | {
    metric: list(range(6)) for metric in Metrics.model_fields
}
EVERY_VALUE = [fresh_view(NOW, **{field: value}) for field in VALUES for value in VALUES[field]]
FALLBACK = fresh_view(NOW, kind=SceneKind.FALLBACK)
STALE = SceneView(state=SceneState.STALE)


def art(view):
    """The shapes alone, since a picture must not differ only in its words or its motion."""
    return ElementTree.tostring(ElementTree.fromstring(draw(view, NOW)).find(f"{SVG}svg"))


def captions(view, layer):
    picture = ElementTree.fromstring(draw(view, NOW))
    return [text.text for text in picture.findall(f".//*[@id='{layer}']//{SVG}text")]


@pytest.mark.parametrize("field", VALUES)
def test_every_value_of_a_field_has_a_picture_of_its_own(field):
    pictures = {art(fresh_view(NOW, **{field: value})) for value in VALUES[field]}
    assert len(pictures) == len(VALUES[field])


@pytest.mark.parametrize("field", [field.__name__.lower() for field in CATEGORIES])
def test_every_category_has_words_of_its_own(field):
    descriptions = {describe(fresh_view(NOW, **{field: value})) for value in VALUES[field]}
    assert len(descriptions) == len(VALUES[field])


def test_a_picture_stands_alone():
    in_every_light = [fresh_view(NOW, location=at, mode=by) for at, by in product(Location, Mode)]
    for view in [*EVERY_VALUE, *in_every_light, FALLBACK, STALE, SceneView()]:
        svg = draw(view, NOW)
        elements = list(ElementTree.fromstring(svg).iter())
        ids = [element.get("id") for element in elements if element.get("id")]
        assert len(ids) == len(set(ids))
        assert set(re.findall(r"url\((.*?)\)", svg)) <= {f"#{name}" for name in ids}
        assert not re.search(r"<script|<image|<foreignObject|@import|href=|\son\w+=", svg)


def test_every_part_that_should_move_has_its_motion():
    for view in [*EVERY_VALUE, STALE]:
        svg = draw(view, NOW)
        unmoved = set(re.findall(r'class="(\w+)"', svg)) - set(re.findall(r"@keyframes (\w+)", svg))
        blocked = view.scene and view.scene.momentum is Momentum.BLOCKED
        assert unmoved == ({"lift"} if blocked else set())


@pytest.mark.parametrize("view", [fresh_view(NOW), FALLBACK, STALE, SceneView()])
def test_a_picture_carries_its_description(view):
    picture = ElementTree.fromstring(draw(view, NOW))
    assert picture.get("role") == "img"
    assert picture.findtext(f"{SVG}title") == "Teddy"
    assert picture.findtext(f"{SVG}desc") == describe(view)


def test_a_description_is_plain_sentences():
    view = fresh_view(NOW, location="porch", activity="fixing", focus="money", momentum="blocked")
    assert describe(view) == (
        "Teddy is on the porch, fixing an alarm clock, beside a piggy bank. "
        "The light is calm and clear, and something is in the way."
    )


def test_only_a_fallback_says_that_it_is_one():
    assert captions(FALLBACK, "awake") == ["The quiet den: a fallback scene"]
    assert "fallback" in describe(FALLBACK)
    assert "fallback" not in draw(fresh_view(NOW), NOW)


def test_the_sleeping_picture_says_whether_there_was_ever_a_scene():
    assert captions(SceneView(), "asleep") == ["Asleep until the first conversation"]
    assert captions(STALE, "asleep") == ["Asleep until the next conversation"]


@pytest.mark.parametrize("ended", [{"state": SceneState.STALE}, {"expires_at": NOW}])
def test_a_scene_that_has_ended_leaves_no_trace_in_the_picture(ended):
    for view in [*EVERY_VALUE, FALLBACK]:
        assert draw(view.model_copy(update=ended), NOW) == draw(STALE, NOW)


def test_a_stale_scene_leaves_no_trace_in_the_description():
    view = fresh_view(NOW, location="gym").model_copy(update={"state": SceneState.STALE})
    assert describe(view) == "Teddy is asleep. The last scene has ended."


def test_sleep_is_timed_by_what_remains_of_the_lease():
    view = fresh_view(NOW, lease=timedelta(hours=8))
    assert "var(--fade) 3600.0s" in draw(view, NOW + timedelta(hours=7))
