"""Tokens, logins and open pages, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from teddy.contracts.memory import NewEntry
from teddy.operations import access, field_book
from tests.support import outcomes
from tests.support.browser import aside
from tests.support.tls_proxy import tls_proxy
from tests.support.web import issue

pytestmark = pytest.mark.slow


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def test_a_token_is_made_once_copied_and_revoked_by_its_name(world, visit):
    issue(world, "status", profile=None, label="Grafana")
    admin = visit("/profiles/default/tokens", permissions=["clipboard-read", "clipboard-write"])
    admin.fill("What is it for?", "Kitchen screen")
    admin.page.get_by_label("see the scene").uncheck()
    admin.go("Make the token")
    admin.sees("Tick at least one thing that it may do.")
    expect(admin.page.get_by_label("What is it for?")).to_have_value("Kitchen screen")

    admin.page.keyboard.press("Space")
    admin.page.get_by_label("When does it end?").select_option("In 30 days")
    with admin.page.expect_navigation():
        admin.control("Make the token").dblclick(delay=90)
    expect(admin.page.get_by_label("Token", exact=True)).to_be_focused()
    admin.page.keyboard.press("Tab")
    admin.page.keyboard.press("Enter")
    admin.sees("Copied")
    copied = admin.page.evaluate("navigator.clipboard.readText()")
    (token,) = access.list_tokens(world.runtime, "default")
    assert access.grant_of_token(world.runtime, copied).token_id == token.id
    assert (token.expires_at - world.now).days == 30

    admin.go("See every token")
    admin.sees("For all profiles")
    rows = admin.page.get_by_role("listitem")
    for each in ("Grafana", "Kitchen screen"):
        admin.unfold("Revoke", rows.filter(has_text=each))
    first, second = (rows.nth(place) for place in range(2))
    confirmation = admin.control("Revoke for good", first).bounding_box()
    assert confirmation["y"] + confirmation["height"] <= second.bounding_box()["y"]
    admin.sees("Whatever uses Kitchen screen will lose its access")
    admin.go("Revoke for good", rows.filter(has_text="Kitchen screen"))
    admin.sees_no("Kitchen screen")
    admin.sees("Grafana")


def test_an_open_field_book_closes_when_its_token_is_revoked(world, visit):
    field_book.add(world.runtime, "default", NewEntry(text="I keep bees."))
    token = issue(world, "lore")
    owner = visit("/profiles/default/lore?q=bees", token.token)
    owner.sees("I keep bees.")
    expect(owner.page.get_by_label("Search the field book")).to_have_value("bees")

    access.revoke_token(world.runtime, None, token.id)
    owner.sees("Your login has ended, or its token was revoked or has expired.")
    owner.sees_no("I keep bees.")


def test_a_screen_has_a_way_out_and_its_controls_come_back(world, visit):
    screen = visit("/", issue(world, "scene", "ingest").token)
    out = screen.page.locator("nav form")
    expect(out).to_have_css("opacity", "0")
    screen.page.mouse.move(50, 400)
    expect(out).to_have_css("opacity", "1")
    screen.go("Log out")
    screen.sees("Log in to Teddy")


def test_everything_works_behind_a_tls_proxy(world, visit, tmp_path):
    aside(outcomes.published, world)
    with tls_proxy(world.runtime.settings.port, tmp_path) as address:
        owner = visit("/profiles/default", base_url=address, ignore_https_errors=True)
        owner.go("Settings")
        owner.fill("Time zone", "Asia/Tokyo", owner.page.locator("#zone form"))
        owner.go("Save", owner.part("zone"))
        owner.sees("Times are in Asia/Tokyo.")
        owner.go("first steps")
        file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"%PDF"}
        owner.page.get_by_label("An export of").set_input_files(file)
        owner.control("Upload").press("Enter")
        owner.sees("It seems to be a PDF")

        assert owner.page.url.startswith(address)
        (login,) = (each for each in owner.page.context.cookies() if each["httpOnly"])
        assert login["secure"]
        owner.go("Log out")
