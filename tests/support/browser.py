"""The Chromium on the PATH, headless, for tests, pictures and benchmarks."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import need

STILL = "--force-prefers-reduced-motion"
"""An emulated preference does not reach into an <img>; the browser's own does."""

OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
)
_PATIENCE_MS = 90_000
expect.set_options(timeout=_PATIENCE_MS)


@contextmanager
def chromium(*flags):
    program = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[*OFFLINE, *flags]) as browser,
    ):
        yield browser


def aside(work, *arguments):
    """Playwright keeps an event loop running in this thread, and the services need their own."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


def new_page(browser, **options):
    """With cookies of its own, and as patient as a slow machine needs."""
    page = browser.new_page(**options)
    page.set_default_timeout(_PATIENCE_MS)
    return page
