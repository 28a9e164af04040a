"""What it costs to leave Dimension open: Chromium's share of one core, with no GPU.

A headless browser hides no tab, so this needs a display: `xvfb-run python -m benchmarks.dimension`.
"""

import base64
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import psutil
from playwright.sync_api import sync_playwright

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView
from teddy_web.dimension import draw
from teddy_web.dimension.drawing import SPELL_STARTS
from tests.support.browser import OFFLINE
from tests.support.servers import free_port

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


@contextmanager
def window():
    """Playwright's own pages always count as visible, so this one is only attached to."""
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, sync_playwright() as tool:
        flags = [f"--remote-debugging-port={port}", f"--user-data-dir={home}", "--no-sandbox"]
        command = [shutil.which("chromium"), *OFFLINE, *flags, "--disable-gpu", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(15)  # The browser's own start is over by then.
                address = f"http://127.0.0.1:{port}"
                yield tool.chromium.connect_over_cdp(address, no_defaults=True).contexts[0]
            finally:
                process.terminate()


def main() -> None:
    svg = draw(BUSY, NOW)
    with window() as tabs:
        (page,), other = tabs.pages, tabs.new_page()
        for state, front in (("visible", page), ("hidden", other)):
            front.bring_to_front()
            time.sleep(1)
            assert page.evaluate("document.visibilityState") == state
            # Each sample is another picture to the browser, which would go on with a cached one.
            shares = [share_of_a_core(page, f"{svg}<!--{state} {n}-->") for n in range(3)]
            each = ", ".join(f"{share:.1%}" for share in shares)
            print(f"{state}: {statistics.median(shares):.1%} of a core ({each})", flush=True)
        print(f"with no picture: {share_of_a_core(page, ''):.1%}")


if __name__ == "__main__":
    main()
