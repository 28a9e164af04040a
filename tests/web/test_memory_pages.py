"""The field book, agenda and journal in a real Chromium, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from teddy.contracts.memory import NewEntry
from teddy.dreaming.tables import journal
from teddy.operations import field_book
from tests.support.browser import aside
from tests.support.lives import tables_that_hold
from tests.support.stand_ins import proposal
from tests.support.world import NO_SLOTS

pytestmark = pytest.mark.slow

HOSTILE = "I own <script>alert(1)</script> & <b>bees</b>"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def owner(world, visit):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    world.enable_dreaming(writer="embedded", rehearse=True, channel=None, schedule=NO_SLOTS)
    for said in ("I live in Leeds.", "I now live in Bristol.", "My driving test is in 2 days."):
        world.talk(user=said, assistant="I see.")
        aside(world.settle)
        world.clock.advance("1h")
    return visit("/profiles/default/lore")


def card(owner, words):
    story = owner.page.locator(".story", has_text=words)
    return owner.page.get_by_role("listitem").filter(has=story)


def opened(owner, words):
    owner.unfold("Change", card(owner, words))
    return card(owner, words)


def section(owner, title):
    return owner.page.locator("section").filter(has=owner.page.get_by_role("heading", name=title))


def say(owner, world, *said):
    for text in said:
        world.talk(user=text, assistant="I see.")
        aside(world.settle)
        world.clock.advance("1h")
    owner.page.reload()


def test_the_book_reads_by_topic_and_person(owner, world):
    say(owner, world, "My son Ivo has asthma.")
    owner.sees("My driving test is in 2 days.", section(owner, "Coming up"))
    owner.sees("Before: I live in Leeds.", section(owner, "Changed lately"))
    owner.sees("I now live in Bristol.", section(owner, "Home"))
    owner.sees("My son Ivo has asthma.", section(owner, "Ivo, child"))
    owner.go("I live in Leeds.", card(owner, "Bristol"))
    owner.sees("No longer so", card(owner, "Leeds"))


def test_the_owner_moves_and_hides_entries_undoes_it_and_sees_what_is_told(owner):
    opened(owner, "Bristol").get_by_label("Their name").fill("Ada")
    owner.go("Move", card(owner, "Bristol"))
    owner.sees("I now live in Bristol.", section(owner, "Ada"))
    owner.go("Undo")
    owner.sees("I now live in Bristol.", section(owner, "Home"))

    for words in ("Bristol", "driving test"):
        card(owner, words).get_by_role("checkbox").first.check()
    owner.go("Dismiss them")
    owner.sees("Dismissed 2 entries.")
    owner.go("Undo")
    owner.go("Keep this topic private", section(owner, "Home"))
    owner.sees("Private", card(owner, "Bristol"))

    owner.go("what your agent is told")
    owner.sees("My driving test is [", section(owner, "The portrait"))
    owner.fill("A message to try", "Where do I live?")
    owner.go("Show the context")
    owner.sees("It is the present scene.")
    owner.sees_no("Bristol")


def test_the_owner_answers_what_waits_for_their_word(owner, world):
    field_book.add(world.runtime, "default", NewEntry(text="I work as a nurse."))
    world.clock.advance("1h")
    say(owner, world, "I now work as a teacher.", "Forget what I told you about my driving test.")
    waiting = section(owner, "Waiting for your word")
    owner.sees("You have since said I now work as a teacher.", waiting)
    owner.sees("It no longer tells or recalls My driving test is in 2 days.", waiting)
    owner.go("No longer so", waiting)
    owner.go("Undo", waiting)
    owner.sees_no("Waiting for your word")
    owner.sees("It replaced I work as a nurse.", card(owner, "teacher"))
    owner.sees("My driving test is in 2 days.", section(owner, "Coming up"))


def test_the_owner_reads_and_mends_the_field_book(owner):
    owner.sees("It replaced I live in Leeds.", card(owner, "Bristol"))
    owner.fill("A new entry", "My bank PIN is 4471")
    owner.go("Add")
    owner.sees("My bank PIN is [secret]")
    owner.fill("A new entry", " … ")
    owner.go("Add")
    owner.sees("An entry needs some words")
    expect(owner.page.get_by_label("A new entry")).to_have_value(" … ")

    owner.fill("A new entry", HOSTILE)
    owner.go("Add")
    owner.go("Pin", opened(owner, HOSTILE))
    owner.sees("Pinned", card(owner, HOSTILE))
    owner.unfold("Change", card(owner, "Bristol"))
    owner.fill("Words", "I now live in Bath.", card(owner, "Bristol"))
    owner.go("Save", card(owner, "Bristol"))
    owner.sees("In your own hand", card(owner, "Bath"))
    owner.sees("You corrected it from I now live in Bristol.", card(owner, "Bath"))
    owner.go("Undo the correction")
    owner.sees("You said this", card(owner, "Bristol"))

    owner.fill("Search the field book", "leeds")
    owner.page.get_by_label("Entries to show").select_option("all")
    owner.go("Show")
    owner.go("Restore", card(owner, "Leeds"))
    owner.sees("The entry is current again.")
    markdown = owner.page.request.get("/profiles/default/lore/download/md").text()
    assert r"- I own \<script\>alert(1)\</script\> \& \<b\>bees\</b\> (written on" in markdown

    owner.go("Search your conversations for this too")
    owner.sees("From your conversations")


def test_deleting_the_last_entry_of_a_page_leads_to_the_one_before(owner, world):
    for number in range(59):
        field_book.add(world.runtime, "default", NewEntry(text=f"Hive {number} holds a swarm."))
    owner.page.reload()
    owner.go("All as one list")
    owner.go("Older")
    owner.go("Delete…", opened(owner, "Bristol"))
    owner.go("Delete for good")
    owner.sees("The entry is deleted.")
    expect(owner.page.get_by_role("listitem")).to_have_count(60)


def test_the_owner_dismisses_an_entry_and_erases_a_conversation(owner, world):
    owner.go("Dismiss", opened(owner, "Bristol"))
    owner.sees("Your agent is no longer told this.", card(owner, "Bristol"))
    owner.go("Restore", card(owner, "Bristol"))

    owner.go("Delete…", opened(owner, "Bristol"))
    owner.sees("1 exchange in which you said it")
    owner.go("Keep it")
    owner.go("See the exchange", card(owner, "Bristol"))
    owner.sees("This exchange\nYou\nI now live in Bristol.")
    owner.go("Delete the whole conversation…")
    owner.sees("3 entries of the field book")
    owner.sees("3 exchanges")
    assert owner.page.request.get("/profiles/default/export").body().startswith(b"PK")
    owner.go("Delete for good")
    owner.sees("It is erased.")
    assert tables_that_hold(world, "Bristol") == set()


def test_the_owner_reads_a_rehearsal_and_drops_its_event(owner, world):
    world.clock.advance("1d")
    aside(world.dream)
    owner.go("Journal")
    owner.sees("This was a rehearsal", card(owner, "your driving test"))
    owner.go("Unwelcome")
    owner.sees("You found this unwelcome.")
    world.execute(update(journal).values(text=HOSTILE, reason=HOSTILE))
    owner.go("Undo")
    owner.sees(f"Why\n{HOSTILE}", card(owner, HOSTILE))

    owner.go("Agenda")
    owner.sees("Tomorrow", card(owner, "driving test"))
    owner.go("Drop")
    owner.sees("Nothing is coming up.")


def test_the_owner_lifts_the_quiet_that_they_asked_for(owner, world):
    world.talk(user="Please leave me alone for two weeks.", assistant="Of course.")
    aside(world.settle)
    world.clock.advance("1d")
    aside(world.dream)
    owner.go("Agenda")
    owner.sees("You asked for quiet, so Teddy writes nothing until")
    owner.go("Lift the quiet")
    owner.sees("The pause is lifted.")
    owner.go("Agenda")
    owner.sees_no("You asked for quiet")
