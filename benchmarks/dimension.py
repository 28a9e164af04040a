"""What it costs to leave Dimension open: Chromium's share of one core, with no GPU."""

import base64
import statistics
import time
from datetime import UTC, datetime, timedelta

import psutil

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView
from teddy_web.dimension import draw
from teddy_web.dimension.drawing import SPELL_STARTS
from tests.support.browser import chromium

NOW = datetime.now(UTC)
SECONDS = SPELL_STARTS[1]
"""The first spell and the rest after it, which is the shortest."""


def fresh(categories: str, level: int) -> SceneView:
    metrics = dict.fromkeys(Metrics.model_fields, level)
    scene = Scene.model_validate(
        dict(zip(Scene.model_fields, [*categories.split(), metrics], strict=True))
    )
    return SceneView(
        state=SceneState.FRESH,
        kind=SceneKind.PROPOSAL,
        scene=scene,
        expires_at=NOW + timedelta(hours=1),
    )


BUSY = fresh("library making leisure tender finished", 5)
CASES = {"busy": BUSY, "asleep": SceneView()}


def browser_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return sum(sum(child.cpu_times()[:2]) for child in children if "chrom" in child.name())


def share_of_a_core(page, svg: str) -> float:
    """From the moment that the picture is put on the page."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    before = browser_seconds()
    page.set_content(f'<img width="960" src="{source}">')
    time.sleep(SECONDS)
    return (browser_seconds() - before) / SECONDS


def main() -> None:
    for name, view in CASES.items():
        svg = draw(view, NOW)
        with chromium() as browser:
            page = browser.new_page(reduced_motion="null")
            time.sleep(10)  # The browser's own start is over by then.
            # Each sample is another picture to the browser, which would go on with a cached one.
            shares = [share_of_a_core(page, f"{svg}<!--{n}-->") for n in range(3)]
        each = ", ".join(f"{share:.1%}" for share in shares)
        print(f"{name}: {statistics.median(shares):.1%} of a core ({each}), {len(svg) // 1000} kB")


if __name__ == "__main__":
    main()
