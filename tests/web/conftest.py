from contextlib import ExitStack

import pytest

from tests.support.browser import STILL, chromium, new_page
from tests.support.visiting import Visit
from tests.support.web import served


@pytest.fixture(scope="module")
def chrome():
    with chromium(STILL) as browser:
        yield browser


@pytest.fixture(params=[1280, 390])
def width(request):
    return request.param


@pytest.fixture
def visit(world, chrome, width):
    """Opens a page of the world's dashboard, and logs in by keyboard."""
    with served(world) as address, ExitStack() as pages:

        def open_page(path, token="admin-token", **options):
            size = {"width": width, "height": 800}
            page = new_page(chrome, **{"base_url": address, "viewport": size} | options)
            pages.callback(page.context.close)
            visit = pages.enter_context(Visit(page))
            page.goto(path)
            page.get_by_label("Token").fill(token)
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return visit

        yield open_page


@pytest.fixture
def seconds(monkeypatch):
    """The clock of the rate limits, as a list whose one item a test moves on."""
    now = [1_000.0]
    monkeypatch.setattr("throttled.utils.now_mono_f", lambda: now[0])
    return now
