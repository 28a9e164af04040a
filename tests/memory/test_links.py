"""What later talk does to the field book, with the real reader."""

from datetime import timedelta
from random import Random

import numpy as np
import pytest
from sqlalchemy import update

from teddy.contracts.memory import EntryChanges, Listed, NewEntry
from teddy.contracts.recall import Query, Turn
from teddy.conversations.tables import sources
from teddy.memory.index.tables import NONE_CHOSEN, indexes
from teddy.memory.rules import candidates
from teddy.memory.rules.candidates import Point
from teddy.memory.tables import lore, statements
from teddy.models import vectors
from teddy.operations import agenda, context, erasing, field_book, recall, status
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support.entries import say
from tests.support.lives import tables_that_hold
from tests.support.pace import one_database
from tests.support.stand_ins import notes, proposal
from tests.support.web import client
from tests.support.world import exchanges

DIAGNOSIS, FORGET = "I was diagnosed with lupus.", "Please forget what I told you about my lupus."


@pytest.fixture(autouse=True)
def _memory_on(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    yield
    assert validate(world.runtime).findings == []


def book(world, listed=Listed.ALL, profile="default"):
    found = field_book.entries(world.runtime, profile, listed=listed).items
    return {entry.text: entry for entry in found}


def change(world, entry, **changes):
    return field_book.change(world.runtime, "default", entry.id, EntryChanges(**changes))


def recalled(world, query):
    found = recall.recall(world.runtime, "default", Query(query=query))
    return [each.text for each in found.lore] + [each.user for each in found.sources]


def memory(world, profile="default"):
    return status.profile_status(world.runtime, profile).memory


@pytest.mark.parametrize("seed", range(5))
def test_the_pairs_that_stand_are_the_same_in_any_order_of_arrival(seed):
    numbers, chance = np.random.default_rng(seed), Random(seed)
    centres = numbers.normal(size=(3, vectors.DIMENSIONS))
    points = [
        Point((n // 2, 0), str(n % 45), n, vectors.pack(1, centres[n % 3] + noise))
        for n, noise in enumerate(numbers.normal(size=(60, vectors.DIMENSIONS)))
    ]
    at_once, _ = candidates.changes(points, range(60))
    chance.shuffle(points)
    standing, known = set(), 0
    while known < len(points):
        new = points[known : known + chance.randint(1, 9)]
        known += len(new)
        added, crowded_out = candidates.changes(points[:known], {each.id for each in new})
        standing = standing - crowded_out | added
    assert standing == at_once
    assert len(at_once) > 2 * len(points)


def test_a_short_answer_is_shown_and_told_with_its_question(world):
    world.talk(user="Plan my dinners.", assistant="Gladly. Any allergies?")
    world.talk(user="just sesame", assistant="Here is the plan.")
    world.settle()
    assert book(world)["just sesame"].asked == "Any allergies?"
    told = context.for_turn(world.runtime, "default", Turn(message="What are my allergies?"))
    assert "(Any allergies?) just sesame" in told.context
    erasing.source(world.runtime, "default", str(world.rows(sources)[0].id))
    assert (tables_that_hold(world, "allergies"), list(book(world))) == (set(), ["just sesame"])


def test_a_state_that_passes_lapses_with_no_reader(world):
    say(world, "I'm 30 weeks pregnant.", 700)
    say(world, "I have a bad cold.")
    assert [each.state for each in book(world).values()] == ["current", "lapsed"]
    world.restart(memory_reader="off")
    world.clock.advance("20d")
    world.sweep(Service.HEARTBEAT)
    assert set(book(world, Listed.LAPSED)) == {"I'm 30 weeks pregnant.", "I have a bad cold."}
    assert change(world, book(world)["I have a bad cold."], state="current").expires_on is None


def test_two_events_stand_side_by_side_unless_one_is_said_to_have_moved(world):
    for days in (5, 26):
        day = world.now + timedelta(days=days)
        text = f"Dentist appointment on {day.day} {day:%B}"
        field_book.add(world.runtime, "default", NewEntry(text=text))
    say(world, exam := "My driving test is in 9 days.")
    say(world, moved := "My driving test has been pushed back, it is now in 30 days.")
    entries = book(world)
    assert len(book(world, Listed.CURRENT)) == 3
    assert (entries[exam].standing, entries[moved].standing) == ("moved", "on")
    assert entries[moved].on == world.now.date() + timedelta(days=30)


def test_an_event_that_is_called_off_or_told_of_leaves_the_agenda(world):
    say(world, concert := "I am going to a concert in 4 days.", 2)
    say(world, interview := "My job interview is tomorrow.", 2)
    assert len(agenda.items(world.runtime, "default").items) == 2
    say(world, "The concert was cancelled.")
    say(world, "The interview went really well.")
    assert [book(world)[each].standing for each in (concert, interview)] == [
        "called_off",
        "told_of",
    ]
    assert agenda.items(world.runtime, "default").items == []


@pytest.mark.parametrize("answer", ["current", "superseded"])
def test_the_owner_is_asked_before_their_own_entry_is_replaced(world, answer):
    own = field_book.add(world.runtime, "default", NewEntry(text="I live in Ghent."))
    world.clock.advance("1d")
    say(world, moved := "I now live in Utrecht.")
    questioned = book(world)[own.text]
    assert (questioned.state, questioned.questioned_by) == ("current", book(world)[moved].id)
    answered = change(world, own, state=answer)
    assert (answered.state, answered.questioned_by) == (answer, None)


@pytest.mark.parametrize("request_first", [False, True])
def test_a_request_to_forget_hides_what_it_names_until_it_is_undone(world, request_first):
    for text, days in [(DIAGNOSIS, 9), ("I live in Ghent.", 5), (FORGET, 2)][
        :: 1 - 2 * request_first
    ]:
        say(world, text, days)
    assert list(book(world, Listed.CURRENT)) == ["I live in Ghent."]
    assert "lupus" not in str(recalled(world, "lupus diagnosis"))
    (request,) = (each for each in book(world).values() if "forget" in each.text)
    assert book(world)[DIAGNOSIS].forget_source_id == request.forget_source_id

    change(world, request, state="current")
    assert set(book(world)) == set(book(world, Listed.CURRENT)) == {DIAGNOSIS, "I live in Ghent."}
    assert recalled(world, "lupus").count(DIAGNOSIS) == 2


def test_what_was_forgotten_stays_so_once_confirmed_and_can_be_said_anew(world):
    say(world, DIAGNOSIS, 9)
    say(world, FORGET, 5)
    forgotten = book(world)[DIAGNOSIS]
    path = f"/v1/profiles/default/lore/{forgotten.id}"
    assert client(world).patch(path, json={"state": "dismissed"}).json()["forget_source_id"] is None
    assert "lupus" not in str(recalled(world, "lupus"))
    say(world, DIAGNOSIS)
    assert book(world, Listed.CURRENT)[DIAGNOSIS].id != forgotten.id


def test_forgetting_hides_an_exchange_that_comes_late_and_two_requests_are_undone_as_one(world):
    say(world, DIAGNOSIS, 9)
    say(world, "I live in Ghent.", 8)
    say(world, f"{FORGET} Also forget where I live.", 5)
    say(world, DIAGNOSIS, 30)
    assert "lupus" not in str(recalled(world, "lupus"))
    requests = [each for each in book(world).values() if "forget" in each.text]
    change(world, requests[0], state="current")
    assert set(book(world)) == set(book(world, Listed.CURRENT)) == {DIAGNOSIS, "I live in Ghent."}


def test_nothing_outdated_comes_back_while_a_profile_is_read_again(world):
    say(world, "I live in Leeds.", 9)
    say(world, new := "I now live in Bristol.", 5)
    as_upgraded(world)
    for service in (Service.PROPOSAL, Service.SCHEDULER, Service.PROPOSAL, Service.HEARTBEAT) * 2:
        world.sweep(service)
        assert list(book(world, Listed.CURRENT)) == [new]


def as_upgraded(world):
    world.execute(update(indexes).values(chosen=NONE_CHOSEN))


def test_a_rereading_keeps_ids_and_the_owners_changes_and_dismisses_a_scrap(world):
    say(world, "Hello! I live in Ghent. I am allergic to bees. I work as a nurse.", 3)
    say(world, "I own a tortoise.", 2)
    before = book(world)
    change(world, before["I am allergic to bees."], text="I am very allergic to bees.")
    change(world, before["I work as a nurse."], state="dismissed")
    for table in (lore, statements):  # As an earlier reader might have quoted them.
        for old, new in [
            ("I live in Ghent.", "Hello! I live in"),
            ("I own a tortoise.", "a table"),
        ]:
            world.execute(update(table).where(table.c.text == old).values(text=new))
    world.execute(update(sources).where(sources.c.id == 2).values(user_text="Make this a table."))
    as_upgraded(world)
    world.sweep(Service.PROPOSAL)
    assert memory(world).rereading == 2
    world.sweep()
    assert {(each.id, each.text, each.state) for each in book(world).values()} == {
        (before["I live in Ghent."].id, "I live in Ghent.", "current"),
        (before["I am allergic to bees."].id, "I am very allergic to bees.", "current"),
        (before["I work as a nurse."].id, "I work as a nurse.", "dismissed"),
        (before["I own a tortoise."].id, "a table", "dismissed"),
    }
    assert (memory(world).rereading, memory(world).unread) == (0, 0)


def test_a_rereading_puts_no_old_event_on_the_agenda(world):
    say(world, "My job interview is tomorrow.", 2)
    say(world, coming := "My driving test is in 9 days.", 2)
    world.execute(lore.delete())
    as_upgraded(world)
    world.sweep()
    assert len(book(world)) == 2
    assert [each.text for each in agenda.items(world.runtime, "default").items] == [coming]


def test_a_rereading_sends_nothing_to_a_chat_model(world):
    say(world, "I live in Ghent.")
    world.restart(memory_reader="endpoint")
    as_upgraded(world)
    world.sweep()
    assert (world.model.readings, memory(world).unread) == ([], 0)
    assert book(world)["I live in Ghent."].topic == "home"


def test_each_profile_chooses_its_reader_and_a_chat_model_fills_the_same_fields(world):
    def read(reading):
        ids = [each["id"] for each in reading["entries"]]
        fields = {"topic": "health", "about": "father", "name": "Otto", "lasts": "weeks"}
        if not ids:
            return notes(reading, "Their father has shingles.", **fields)
        does = "amends" if "face" in reading["sources"][-1]["user"] else "ends"
        return notes(reading, f"Shingles {does}.", **fields, does=does, entry_ids=ids)

    world.model.read = read
    world.configure("chat", memory={"reader": "endpoint"})
    say(world, "I live in Ghent.")
    say(world, "dad has shingles", profile="chat")
    (entry,) = book(world, profile="chat").values()
    assert (entry.topic, entry.about.name, entry.about.relation) == ("health", "Otto", "father")
    assert entry.expires_on == world.now.date() + timedelta(days=60)
    say(world, "on his face", profile="chat")
    assert book(world, profile="chat")["Shingles amends."].id == entry.id
    say(world, "all gone", profile="chat")
    assert list(book(world, Listed.CURRENT, "chat")) == ["Shingles ends."]
    assert ("Ghent" in str(world.model.readings), list(book(world))) == (
        False,
        ["I live in Ghent."],
    )


def test_a_chat_model_is_shown_whole_sessions_in_order(world):
    world.restart(memory_reader="endpoint")
    for minute in range(30):
        at = world.now - timedelta(minutes=30 - minute)
        world.post(*exchanges(1, at, user=f"{minute % 2}: {minute}", session=str(minute % 2)))
    world.settle()
    assert [[each["user"] for each in reading["sources"]] for reading in world.model.readings] == [
        [f"{session}: {minute}" for minute in range(session, 30, 2)] for session in (0, 1)
    ]


@pytest.mark.slow
@one_database
def test_the_encoder_follows_each_owners_language(world):
    world.configure("english")
    say(world, "I live in Ghent and I like it there.", profile="english")
    say(world, old := "Ich wohne in Kassel.", 30)
    say(world, "Wie lange muss ich die Eier kochen, bis sie hart sind?", 20)
    say(world, new := "Ich wohne jetzt in Bremen.", 2)
    world.sweep()
    assert [memory(world, name).encoder for name in ("default", "english")] == [
        "multilingual",
        "english",
    ]
    assert {text: each.state for text, each in book(world).items()} == {
        old: "superseded",
        new: "current",
    }
    assert (
        "Eier"
        in recall.recall(world.runtime, "default", Query(query="Garzeit fürs Frühstücksei"))
        .sources[0]
        .user
    )
