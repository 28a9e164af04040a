"""What it costs to leave Dimension open: Chromium's share of one core, with no GPU."""

import base64
import statistics
import time
from datetime import UTC, datetime, timedelta

import psutil

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView
from teddy_web.dimension import draw
from teddy_web.dimension.drawing import SPELL_STARTS
from tests.support.browser import STILL, chromium

NOW = datetime.now(UTC)
SECONDS = 6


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


def cost_of_a_span() -> float:
    before = browser_seconds()
    time.sleep(SECONDS)
    return browser_seconds() - before


def spell_and_rest(page, svg: bytes) -> tuple[float, float]:
    """Processor seconds of the span that holds the first spell, and of the next."""
    page.goto("about:blank")
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    page.set_content(f'<img width="960" src="{source}">')
    return cost_of_a_span(), cost_of_a_span()


def main() -> None:
    turn = SPELL_STARTS[1]
    for name, (view, flags) in CASES.items():
        with chromium(*flags) as browser:
            page = browser.new_page(reduced_motion="null")
            time.sleep(SECONDS)  # The browser's own start is over by then.
            # Each sample is another picture to the browser, which would go on with a cached one.
            pictures = [f"{draw(view, NOW)}<!--{n}-->".encode() for n in range(3)]
            samples = [spell_and_rest(page, svg) for svg in pictures]
        spell, rest = map(statistics.median, zip(*samples, strict=True))
        share = (spell + rest * (turn / SECONDS - 1)) / turn
        print(
            f"{name}: a spell {spell:.2f} s, at rest {rest / SECONDS:.1%} of a core,"
            f" {share:.1%} over the first {turn} s, {len(pictures[0]) // 1000} kB"
        )


if __name__ == "__main__":
    main()
