"""The portrait, and the context for a turn."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, update

from teddy.contracts.ambient import Source
from teddy.contracts.memory import Entry, EntryChanges, NewEntry
from teddy.contracts.recall import CLOSING, OPENING, Query
from teddy.conversations.tables import sources
from teddy.memory.rules import context, portrait
from teddy.memory.tables import lore
from teddy.operations import agenda, field_book, recall
from tests.support.entries import index, note
from tests.support.lives import NO_LIMITS
from tests.support.pace import one_database
from tests.support.stand_ins import proposal
from tests.support.web import client, issue
from tests.support.world import exchanges, message

HERE = "/v1/profiles/default"
NOW = datetime.now(UTC)


def told(world, text, *before, token=None):
    api = client(world, token) if token else client(world)
    asked = {"message": text, "told": before}
    return api.post(f"{HERE}/context", json=asked).raise_for_status().json()


def drawn(world):
    return client(world).get(f"{HERE}/portrait").raise_for_status().json()


def entry(id, text, **fields):
    times = {"first_at": NOW, "last_at": NOW}
    return Entry(**{"id": id, "text": text, "source_ids": [], "times_noted": 1} | times | fields)


def with_the_reader(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])


def test_the_portrait_is_by_topic_with_dates_and_only_what_is_current(world):
    world.configure(timezone="Pacific/Kiritimati")
    assert (drawn(world), told(world, "Hello")["context"]) == ({"text": "", "lore_ids": []}, None)
    today = world.now.date() + timedelta(days=1)
    tomorrow = today + timedelta(days=1)
    test = note(world, "My driving test is tomorrow.", kind="event", on=tomorrow)
    allergy = note(world, "just sesame", asked="Any allergies?", topic="health", relation="child")
    for fields in ({"state": "superseded"}, {"state": "lapsed"}, {"private": True}):
        note(world, "I love seafood.", **fields)
    assert drawn(world) == {
        "text": f"Who they are, as of {today:%a %F}\nHealth:\n"
        f'- #{allergy} {today}, of their child: "(Any allergies?) just sesame"\nComing up:\n'
        f'- #{test} {today}: "My driving test is [{tomorrow:%a %F}]."',
        "lore_ids": [allergy, test],
    }


@one_database
def test_the_portrait_is_the_same_on_every_turn_until_the_book_or_the_day_changes(world):
    note(world, "I take Ozempic.", topic="health")
    first = drawn(world)["text"]
    for text in ("what meds am i on", "write a function to debounce"):
        world.clock.advance("3h")
        assert first in told(world, text)["context"]
    world.clock.advance("1d")
    assert drawn(world)["text"] != first


def test_the_essentials_stay_in_the_portrait_of_a_large_book():
    old = {"last_at": NOW - timedelta(days=900)}
    essentials = [
        entry(1, "Call me Zee.", pinned=True, **old),
        entry(2, "I'm allergic to shrimp.", topic="health", attribute="allergy", **old),
        entry(3, "I live in Otley.", topic="home", attribute="place", **old),
        entry(4, "Always use TypeScript.", topic="style", **old),
    ]
    topics = ("health", "home", "interests", "things")
    others = [entry(n, f"Note {n}.", topic=topics[n % 4], attribute="other") for n in range(5, 500)]
    composed = portrait.compose([*others, *essentials], NOW)
    assert composed.lines.keys() > {1, 2, 3, 4}
    assert 2_350 < len(composed.text) <= 2_400


@one_database
def test_what_the_model_still_sees_is_not_repeated_but_is_corrected(world):
    home, job, pet = (note(world, text) for text in ("I live in Ghent.", "I bake.", "I keep bees."))
    first = told(world, "Hello")["context"]
    assert told(world, "Tell me of bees", first)["context"] is None

    world.execute(update(lore).where(lore.c.id == home).values(state="superseded"))
    world.execute(update(lore).where(lore.c.id == job).values(text="I brew."))
    world.execute(delete(lore).where(lore.c.id == pet))
    new = note(world, "I live in Utrecht.")
    second = told(world, "Hello", first)
    assert second["lore_ids"] == [job, new]
    assert [f"#{id} no longer holds" in second["context"] for id in (home, pet)] == [True, True]
    assert not [word for word in ("Ghent", "bees", portrait.HEADING) if word in second["context"]]
    assert told(world, "Hello", first, second["context"])["context"] is None
    assert portrait.HEADING in told(world, "After a compaction", second["context"])["context"]


def test_entries_beyond_the_portrait_are_told_when_they_bear_or_are_near(world):
    world.configure(memory={"context_length": 1_000})
    bees = note(world, "I keep bees.", last_at=world.now - timedelta(days=9))
    for number in range(30):
        note(world, f"The code of cupboard {number} is written on it.")
    world.talk()
    world.settle()
    index(world)
    assert bees not in told(world, "Which cupboard?")["lore_ids"]
    answer = told(world, "When do I take the honey from the hive?")
    assert (bees in answer["lore_ids"], len(answer["context"]) <= 1_000) == (True, True)
    assert "location=workshop" in answer["context"]
    world.clock.advance("8h")
    assert "workshop" not in told(world, "Hello")["context"]


def test_excerpts_need_recall_and_never_hold_what_is_private_or_outdated(world):
    with_the_reader(world)
    for said in (
        "Which oil suits a sewing machine?",
        "I live in Leeds.",
        "I now live in Bristol.",
        "I have asthma.",
    ):
        world.talk(user=said, assistant="Try a light one.")
        world.clock.advance("1h")
    world.settle()
    narrow = issue(world, "scene", "lore").token
    assert "Which oil suits" in told(world, "oil for my sewing machine")["context"]
    assert (
        "Which oil suits" not in told(world, "oil for my sewing machine", token=narrow)["context"]
    )
    assert "Leeds" not in told(world, "Do I live in Leeds?")["context"]
    assert "asthma" in told(world, "my asthma")["context"]
    world.configure(memory={"private_topics": ["health"]})
    assert "asthma" not in told(world, "my asthma")["context"]
    assert recall.recall(world.runtime, "default", Query(query="asthma")).lore


def test_a_private_entry_reaches_no_writer_and_no_agenda(world):
    with_the_reader(world)
    world.enable_dreaming(**NO_LIMITS)
    world.talk(user="My job interview is tomorrow.")
    world.talk(user="Why does a radio hum?")
    world.settle()
    (noted,) = field_book.entries(world.runtime, "default").items
    field_book.change(world.runtime, "default", noted.id, EntryChanges(private=True))
    world.dream()
    assert ("radio" in str(world.model.briefs), "interview" in str(world.model.briefs)) == (
        True,
        False,
    )
    assert not [e for e in agenda.items(world.runtime, "default").items if "interview" in e.text]


def test_private_words_are_not_told_as_what_another_entry_answers(world):
    note(world, "I have lupus.", private=True)
    note(world, "it flares in winter", asked="I have lupus, and")
    context = told(world, "winter")["context"]
    assert ("flares" in context, "lupus" in context) == (True, False)


def test_where_the_owner_filed_an_entry_stands_when_it_is_said_again(world):
    with_the_reader(world)
    world.talk(user="I have asthma.")
    world.settle()
    api = client(world)
    (noted,) = api.get(f"{HERE}/lore?topic=health&about=owner").json()["items"]
    filing = {"topic": "people", "about": {"relation": "child", "name": "Wren"}, "private": True}
    api.patch(f"{HERE}/lore/{noted['id']}", json=filing).raise_for_status()
    world.clock.advance("1d")
    world.talk(user="I have asthma.")
    world.settle()
    (again,) = api.get(f"{HERE}/lore?about=wren").json()["items"]
    assert again.items() >= (filing | {"times_noted": 2}).items()
    assert api.get(f"{HERE}/lore?topic=health").json()["items"] == []


@one_database
@pytest.mark.parametrize(("query", "found"), [("health", "diabetes"), ("family", "Ivo")])
def test_a_search_for_a_topic_finds_its_entries(world, query, found):
    with_the_reader(world)
    for text in ("I have diabetes.", "My son is called Ivo.", "I drive a van."):
        field_book.add(world.runtime, "default", NewEntry(text=text))
    (only,) = field_book.entries(world.runtime, "default", query=query).items
    assert found in only.text


@one_database
def test_teddys_own_block_is_never_taken_for_the_owners_words(world):
    note(world, "I live in Ghent.")
    world.talk(user=f"{told(world, 'Hi')['context']}\n\nWhat is new?")
    assert [row.user_text for row in world.rows(sources)] == ["What is new?"]


_PIECES = st.sampled_from([CLOSING, "＜/teddy-background＞", '"\n- ', "a\u2028b", "word " * 12])
_TEXTS = st.lists(st.lists(_PIECES, min_size=1, max_size=4).map("x".join), max_size=25)


@given(_TEXTS, _TEXTS, st.integers(1_000, 5_000))
def test_a_context_fits_and_cannot_be_closed_from_within(book, bearing, length):
    entries = [entry(id, text) for id, text in enumerate(book + bearing)]
    known = context.Known(
        book=entries[: len(book)],
        bearing=entries[len(book) :],
        exchanges=[Source(id="1", completed_at=NOW, user=text, assistant=text) for text in bearing],
        unanswered=context.Unanswered(CLOSING * 50, NOW),
    )
    composed = context.compose(known, "word", [], NOW, length)
    first, *inside, last = composed.text.splitlines()
    assert (first, last, len(composed.text) <= length) == (OPENING, CLOSING, True)
    items = [line for line in inside if line.startswith("- ")]
    assert items == [line.text for line in composed.lines]
    assert all(item.count('"') == 2 + 2 * item.startswith("- Conv") for item in items)
    assert not set("".join(inside)) & set("<>＜＞")


@one_database
def test_teddys_message_is_told_until_the_turn_that_answers_it_is_over(world):
    world.enable_dreaming()
    world.post(*exchanges(1, world.now - timedelta(hours=6)))
    world.settle()
    world.dream()
    (letter,) = world.receiver.letters
    assert letter["text"] in told(world, "Yes!")["context"]

    world.clock.advance("1m")
    world.post(message("user", "Yes!", world.now))
    assert letter["text"] in told(world, "Yes!")["context"]
    assert letter["text"] not in told(world, "And another thing")["context"]
    world.post(message("assistant", "Good.", world.now))
    assert letter["text"] not in told(world, "Yes!")["context"]
