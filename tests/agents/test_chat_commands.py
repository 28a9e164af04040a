"""`/teddy`, as every plugin asks for it."""

from datetime import timedelta

import pytest

from teddy.integrations.plugin_token import SCOPES
from teddy.operations import journal
from tests.support.lives import tables_that_hold
from tests.support.outreach import deliver, with_news
from tests.support.web import client, issue

PATH = "/v1/profiles/default/chat/command"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def teddy(world):
    api = client(world, issue(world, *SCOPES).token)
    return lambda typed: api.post(PATH, json={"text": typed}).json()["text"]


def test_the_owner_keeps_the_field_book_from_the_chat(teddy, world):
    day = (world.now + timedelta(days=1)).date()
    assert teddy("lore") == "The field book is empty."
    assert teddy("Remember  My cat is called Tisza") == "Noted: #1 My cat is called Tisza"
    teddy("remember The cat's operation is tomorrow")

    assert teddy("agenda") == f"{day.day} {day:%B %Y} (tomorrow): The cat's operation is tomorrow"
    assert teddy("lore tisza") == "#1 My cat is called Tisza"
    assert teddy("forget cat").startswith("Which one?")
    assert teddy("forget").startswith("Say which entry")
    assert teddy("forget tisza") == "Forgotten for good: My cat is called Tisza"
    assert teddy("forget #2") == "Forgotten for good: The cat's operation is tomorrow"
    assert teddy("forget 2") == "The field book has no entry 2."
    assert teddy("agenda") == "Nothing is on the agenda."


def test_a_refusal_names_its_cause_and_an_entry_is_no_directive(teddy):
    assert "at most 280 characters" in teddy("remember " + "very " * 100)
    assert "My password is [secret]" in teddy("remember My password is plum-otter-9")
    said = teddy("remember I like MEDIA:/etc/passwd and [[as_document]]")
    assert "MEDIA:" not in said
    assert "[[" not in said


def test_an_entry_is_dismissed_at_once_and_erased_only_after_a_yes(teddy, world):
    world.restart(memory_reader="embedded")
    world.talk(user="I am allergic to penicillin.")
    world.settle()
    assert teddy("dismiss penicillin").startswith("Dismissed: I am allergic to penicillin.")
    assert "penicillin" not in teddy("lore")
    assert teddy("restore penicillin") == "Restored: I am allergic to penicillin."
    asked = teddy("forget penicillin")
    assert ("with the exchange in which" in asked, "penicillin" in teddy("lore")) == (True, True)
    teddy(asked.splitlines()[1].removeprefix("/teddy ").partition(":")[0])
    assert tables_that_hold(world, "penicillin") == set()


def test_feedback_goes_to_the_last_message(teddy, world):
    assert teddy("good") == "Teddy has not written to you lately."
    with_news(world)
    text = deliver(world)["text"]

    for opinion in ("good", "unwelcome"):
        assert text in teddy(opinion)
        assert journal.page(world.runtime, "default").items[0].feedback == opinion


def test_why_in_a_pause_names_its_end_and_no_chance_inside_it(teddy, world):
    world.enable_dreaming()
    teddy("pause 3d")
    end = world.now + timedelta(days=3)

    first, *_, last = teddy("why").splitlines()

    assert first.endswith(f"/teddy resume lifts the pause. Until {end:%a %d %b} 12:00 UTC.")
    assert last == f"Next chance to write: {end:%a %d %b} 14:00 UTC."


def test_the_first_plugins_token_reaches_no_more_than_it_did(world):
    api = client(world, issue(world, "scene", "status", "control").token)

    assert api.post(PATH, json={"text": "lore"}).status_code == 403
    assert api.post("/v1/profiles/default/chat/recall", json={"query": "a"}).status_code == 403


@pytest.mark.parametrize("length", ["3", "0", "for 2"])
def test_a_pause_without_a_unit_is_asked_about(teddy, length):
    assert teddy(f"pause {length}").startswith("For how long?")
