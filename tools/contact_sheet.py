"""Renders Dimension to PNG files, with the Chromium on PATH."""

import argparse
import base64
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import Page

from teddy.contracts.scene import (
    Activity,
    Focus,
    Location,
    Metrics,
    Mode,
    Momentum,
    Scene,
    SceneKind,
    SceneState,
    SceneView,
)
from teddy_web.dimension import draw
from tests.support.browser import STILL, chromium

NOW = datetime.now(UTC)
Pictures = Iterator[tuple[str, SceneView]]


def view(kind: SceneKind = SceneKind.PROPOSAL, **chosen: str | int) -> SceneView:
    """A fresh scene with the first value of every field that is not chosen."""
    metrics = {name: chosen.pop(name, 1) for name in Metrics.model_fields}
    first = {"location": "den", "activity": "resting", "focus": "general", "mode": "calm"}
    scene = Scene.model_validate({**first, "momentum": "steady", **chosen, "metrics": metrics})
    return SceneView(
        state=SceneState.FRESH, kind=kind, scene=scene, expires_at=NOW + timedelta(hours=1)
    )


def hero() -> Pictures:
    metrics = {"energy": 3, "depth": 3, "variety": 2}
    yield "", view(activity="learning", focus="people", mode="tender", **metrics)


def places() -> Pictures:
    """Each place once, with the other categories taking turns, and the two special pictures."""
    for turn, location in enumerate(Location):
        chosen = {
            field.__name__.lower(): list(field)[(turn + shift) % len(field)]
            for field, shift in ((Activity, 0), (Focus, 0), (Mode, 3), (Momentum, turn // 4))
        }
        yield ", ".join([location, *chosen.values()]), view(location=location, **chosen)
    yield "fallback", view(SceneKind.FALLBACK)
    yield "stale", SceneView(state=SceneState.STALE)


def activities() -> Pictures:
    for location in Location:
        for activity in Activity:
            yield f"{location}, {activity}", view(location=location, activity=activity)


def variations() -> Pictures:
    for field in (Focus, Mode, Momentum):
        name = field.__name__.lower()
        for value in field:
            yield f"{name}: {value}", view(location="garden", **{name: value})
    for name in Metrics.model_fields:
        for level in (0, 1, 3, 5):
            yield f"{name}: {level}", view(location="garden", **{name: level})


# Each sheet's pictures, its columns, and a picture's width.
SHEETS = {
    "hero": (hero, 1, 1200),
    "places": (places, 3, 480),
    "activities": (activities, 6, 320),
    "variations": (variations, 4, 480),
}


def render(page: Page, name: str, folder: Path) -> Path:
    pictures, columns, width = SHEETS[name]
    figures = "".join(
        f'<div><img width="{width}" style="display:block" src="data:image/svg+xml;base64,'
        f'{base64.b64encode(draw(shown, NOW).encode()).decode()}">{label}</div>'
        for label, shown in pictures()
    )
    page.set_content(
        f'<main style="display:inline-grid;grid-template-columns:repeat({columns},auto);gap:8px;'
        f'background:#fff6e3;color:#4a3129;font:16px/2 serif;text-align:center">{figures}</main>'
    )
    target = folder / f"{name}.png"
    page.locator("main").screenshot(path=target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the PNG files go")
    parser.add_argument("--sheet", action="append", choices=SHEETS, help="default: all of them")
    arguments = parser.parse_args()
    with chromium(STILL) as browser:
        page = browser.new_page(reduced_motion="reduce")
        for name in arguments.sheet or SHEETS:
            print(render(page, name, arguments.folder))


if __name__ == "__main__":
    main()
