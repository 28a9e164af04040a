"""The field book, agenda and journal in a real Chromium, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

from teddy.contracts.memory import NewEntry
from teddy.operations import field_book
from tests.support.browser import STILL, chromium, new_page
from tests.support.pace import slow
from tests.support.stand_ins import proposal
from tests.support.web import served

HOSTILE = "I own <script>alert(1)</script> & <b>bees</b>"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture(params=[1280, 390])
def page(world, request):
    slow("a browser")
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    world.enable_dreaming(writer="embedded", rehearse=True, channel=None, schedule="0 0 29 2 *")
    for said in ("I live in Leeds.", "I now live in Bristol.", "My driving test is in 2 days."):
        world.talk(user=said, assistant="I see.")
        world.settle()
        world.clock.advance("1h")
    with served(world) as address, chromium(STILL) as browser:
        page = new_page(browser, base_url=address, viewport={"width": request.param, "height": 800})
        page.goto("/profiles/default/lore")
        page.get_by_label("Token").fill("admin-token")
        page.keyboard.press("Enter")
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param


def card(page, words):
    return page.get_by_role("listitem").filter(has=page.locator(".story", has_text=words))


def press(within, name):
    within.get_by_text(name, exact=True).click()


def test_the_owner_reads_and_mends_the_field_book(page):
    expect(card(page, "Bristol")).to_contain_text("It replaced I live in Leeds.")
    page.get_by_label("A new entry").fill("My bank PIN is 4471")
    press(page, "Add")
    expect(page.get_by_role("alert").first).to_contain_text("This looks like a password")
    expect(page.get_by_label("A new entry")).to_have_value("My bank PIN is 4471")

    page.get_by_label("A new entry").fill(HOSTILE)
    press(page, "Add")
    press(card(page, HOSTILE), "Pin")
    expect(card(page, HOSTILE)).to_contain_text("Pinned")
    press(card(page, "Bristol"), "Correct")
    card(page, "Bristol").get_by_label("Words").fill("I now live in Bath.")
    press(card(page, "Bristol"), "Save")
    expect(card(page, "Bath")).to_contain_text("In your own hand")

    page.get_by_label("Search the field book").fill("leeds")
    page.get_by_label("Entries to show").select_option("all")
    press(page, "Show")
    press(card(page, "Leeds"), "Restore")
    expect(page.get_by_text("The entry is current again.")).to_be_visible()
    markdown = page.request.get("/profiles/default/lore/download/md").text()
    assert r"- I own \<script\>alert(1)\</script\> \& \<b\>bees\</b\> (written on" in markdown


def test_deleting_the_last_entry_of_a_page_leads_to_the_one_before(page, world):
    for number in range(59):
        field_book.add(
            world.runtime, "default", NewEntry(text=f"Hive{number} holds a swarm{number}")
        )
    page.reload()
    press(page, "Older")
    press(card(page, "Bristol"), "Delete")
    press(page.locator("details[open]"), "Delete for good")
    expect(page.get_by_text("The entry is deleted.")).to_be_visible()
    expect(page.get_by_role("listitem")).to_have_count(60)


def test_the_owner_reads_a_rehearsal_and_drops_its_event(page, world):
    world.clock.advance("1d")
    world.dream()
    press(page, "Journal")
    expect(card(page, "your driving test")).to_contain_text("This was a rehearsal")
    press(page, "Unwelcome")
    expect(page.get_by_text("You found this unwelcome.")).to_be_visible()
    press(page, "Undo")

    press(page, "Agenda")
    expect(card(page, "driving test")).to_contain_text("Tomorrow")
    press(page, "Drop")
    expect(page.get_by_text("Nothing is coming up.")).to_be_visible()
