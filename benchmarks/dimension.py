"""What it costs to leave Dimension open: Chromium's share of one core, with no GPU.

A headless browser hides no tab, so this needs a display: `xvfb-run python -m benchmarks.dimension`.
"""

import base64
import subprocess
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import psutil

from teddy.contracts.scene import Metrics, Scene, SceneKind, SceneState, SceneView
from teddy_web.dimension import draw
from teddy_web.dimension.drawing import SPELL_STARTS
from tests.support.browser import OFFLINE
from tests.support.servers import free_port

NOW = datetime.now(UTC)
SECONDS = SPELL_STARTS[1]
"""The first spell and the rest after it, which is the shortest."""
_SAYS_ITS_STATE = """<script>
(document.onvisibilitychange = () => (document.title = document.visibilityState))()
</script>"""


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


def share_of_a_core(browser: httpx2.Client, folder: Path, svg: str, state: str) -> float:
    """From the moment that a new tab is opened with the picture."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    (page := folder / "page.html").write_text(f'{_SAYS_ITS_STATE}<img width="960" src="{source}">')
    (blank,), before = tabs(browser), browser_seconds()
    tab = browser.put(f"/json/new?{page.as_uri()}").json()["id"]
    if state == "hidden":
        time.sleep(1)
        browser.get(f"/json/activate/{blank}")
        time.sleep(1)
        before = browser_seconds()
    time.sleep(SECONDS)
    share = (browser_seconds() - before) / SECONDS
    assert tabs(browser)[tab] == state
    browser.get(f"/json/close/{tab}")
    time.sleep(2)
    return share


def tabs(browser: httpx2.Client) -> dict[str, str]:
    """Each one's title, by its id."""
    return {e["id"]: e["title"] for e in browser.get("/json/list").json() if e["type"] == "page"}


def main() -> None:
    """Without Playwright, whose pages always count as visible."""
    svg, port = draw(BUSY, NOW), free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        flags = [f"--remote-debugging-port={port}", f"--user-data-dir={home}", "--disable-gpu"]
        process = subprocess.Popen(
            ["chromium", *OFFLINE, *flags, "--no-sandbox", "about:blank"], stderr=subprocess.DEVNULL
        )
        try:
            time.sleep(15)  # The browser's own start is over by then.
            browser = httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False)
            for state, picture in (("hidden", svg), ("hidden", ""), ("visible", svg)):
                shares = [share_of_a_core(browser, Path(home), picture, state) for _ in range(2)]
                each = " and ".join(f"{share:.1%}" for share in shares)
                print(f"{state}, {len(picture) // 1000} kB: {each} of a core", flush=True)
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
