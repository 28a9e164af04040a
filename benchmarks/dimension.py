"""What it costs to leave Dimension open: Chromium's share of one core, with no GPU."""

import base64
import statistics
import time
from datetime import UTC, datetime, timedelta

import psutil

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView
from teddy_web.dimension import draw
from tests.support.browser import STILL, chromium

NOW = datetime.now(UTC)
SECONDS = 4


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
CASES = {
    "busy": (BUSY, []),
    "quiet den": (fresh("den resting general calm steady", 1), []),
    "asleep": (SceneView(), []),
    "busy, reduced motion": (BUSY, [STILL]),
}


def browser_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return sum(sum(child.cpu_times()[:2]) for child in children if "chrom" in child.name())


def share_of_a_core() -> float:
    before = browser_seconds()
    time.sleep(SECONDS)
    return (browser_seconds() - before) / SECONDS


def main() -> None:
    for name, (view, flags) in CASES.items():
        svg = draw(view, NOW).encode()
        with chromium("--disable-gpu", *flags) as browser:
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
            page = browser.new_page(reduced_motion="null")
            page.set_content(f'<img width="960" src="{source}">')
            time.sleep(SECONDS)
            share = statistics.median(share_of_a_core() for _ in range(3))
        print(f"{name}: {share:.0%} of a core, {len(svg) // 1000} kB")


if __name__ == "__main__":
    main()
