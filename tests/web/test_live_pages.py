"""Pages that follow what happens elsewhere, and that anyone can use, in a real Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from teddy.operations import control
from tests.support import outcomes
from tests.support.browser import aside
from tests.support.sample_week import PAGES, live_a_week

pytestmark = pytest.mark.slow


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def test_an_open_page_shows_the_present_state_and_keeps_the_focus(world, visit):
    run_id = aside(outcomes.suppressed, world)
    owner = visit("/profiles/default")
    owner.unfold("Pause")
    owner.go("For a day")
    owner.sees("Dreaming is paused. Until tomorrow")
    owner.sees_no("Teddy looks again")

    row = owner.part(f"run-{run_id}").get_by_role("link")
    row.focus()
    control.resume(world.runtime, "default")
    world.configure(timezone="Asia/Tokyo")
    world.clock.advance("10m")
    newer = aside(outcomes.published, world)
    expect(owner.part(f"run-{newer}")).to_be_visible()
    owner.sees("Times are in Asia/Tokyo.")
    owner.sees_no("paused")
    expect(row).to_be_focused()


def test_a_profile_with_no_zone_shows_the_browsers_time(world, visit):
    aside(outcomes.published, world)
    owner = visit("/profiles/default", timezone_id="Pacific/Honolulu")
    owner.sees("Times are in Pacific/Honolulu.")
    owner.sees("Today 02:00", owner.part("history"))


def test_that_teddy_is_away_is_seen_wherever_one_is(visit):
    admin = visit("/profiles/default/settings#scenes")
    admin.page.route("**/logged-in", lambda route: route.abort())
    expect(admin.page.get_by_text("Teddy cannot be reached")).to_be_in_viewport()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_axe_finds_nothing_serious_on_any_page_empty_or_full(world, visit, scheme):
    def examine(paths):
        for path in paths:
            admin.page.goto(path)
            admin.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            found = Axe().run(admin.page).response["violations"]
            serious = [each for each in found if each["impact"] in ("serious", "critical")]
            assert not [(each["id"], each["nodes"][0]["html"]) for each in serious], path
            admin.page.evaluate("document.documentElement.style.fontSize = '150%'")
            assert admin.fits(), path

    world.restart(memory_reader="embedded")
    admin = visit("/fleet", color_scheme=scheme)
    examine(PAGES.values())
    aside(live_a_week, world, 1)
    made = aside(outcomes.one_of_each, world)
    examine([*PAGES.values(), "/profiles/unresolved", "/profiles/failed"])
    examine(f"/profiles/{name}/runs/{run_id}" for name, run_id in made.items())
