"""The field book as its owner meets it, with the real reader."""

import random
from datetime import date, timedelta

import pytest

from teddy.contracts.memory import EntryChanges, Listed, NewEntry
from teddy.operations import erasing, field_book
from teddy.operations.validation import validate
from tests.support.entries import say
from tests.support.stand_ins import proposal
from tests.support.web import client, issue
from tests.support.world import exchanges

LORE = "/v1/profiles/default/lore"


@pytest.fixture(autouse=True)
def _memory_on(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    yield
    assert validate(world.runtime).findings == []


def entries(world, listed=Listed.CURRENT, profile="default"):
    return field_book.entries(world.runtime, profile, listed=listed).items


def texts(world, listed=Listed.CURRENT):
    return sorted(entry.text for entry in entries(world, listed))


def note_by_model(world, said, *noted):
    def propose(packet):
        cited = [packet["sources"][-1]["id"]]
        return proposal(packet, lore=[{"text": text, "source_ids": cited} for text in noted])

    world.model.propose = propose
    say(world, said)


def test_an_old_plan_is_dated_by_when_it_was_said(world):
    say(world, "I'm moving to Porto next month.", days_ago=400)
    (entry,) = entries(world)
    said_on = entry.first_at.date()
    assert (world.now.date() - said_on).days == 400
    assert (entry.kind, entry.on) == (
        "event",
        (said_on.replace(day=1) + timedelta(32)).replace(day=1),
    )
    assert entry.until < world.now.date()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I work as a nurse in Leeds.", "I now work as a teacher in Bristol."),
        ("I live in Ghent.", "We moved to Utrecht last week."),
        ("My girlfriend is called Ines.", "Ines and I broke up."),
        ("I have a broken ankle.", "My ankle has healed."),
        ("My wedding is in three months.", "The wedding is off."),
        ("I'm vegetarian.", "I'm not vegetarian anymore."),
    ],
)
@pytest.mark.parametrize("late_arrival", [False, True])
def test_a_later_statement_supersedes_whichever_arrives_first(world, old, new, late_arrival):
    for text, days_ago in [(old, 30), (new, 2)][:: -1 if late_arrival else 1]:
        say(world, text, days_ago)
    (current,), (superseded,) = entries(world), entries(world, Listed.SUPERSEDED)
    assert (current.text, superseded.text, superseded.replaced_by) == (new, old, current.id)


@pytest.mark.parametrize(
    "both",
    [
        ["I am allergic to peanuts.", "I am allergic to shellfish."],
        ["My son is called Ivo.", "My daughter is called Wren."],
        ["I live in Ghent.", "My sister lives in Lyon."],
    ],
)
def test_facts_that_can_both_be_true_stand_side_by_side(world, both):
    say(world, both[0], 30)
    say(world, both[1], 2)
    assert texts(world) == sorted(both)


def test_the_order_of_arrival_does_not_change_the_book(world):
    story = [
        "I live in Leeds.",
        "I am allergic to penicillin.",
        "I work as a nurse.",
        "My driving test is in 40 days.",
        "I now live in Bristol.",
        "I'm allergic to penicillin!",
        "My driving test has been cancelled.",
        "I now work as a teacher.",
        "I live in Leeds.",
        "My son is called Ivo.",
    ]
    start, books = world.now, []
    for seed in range(5):
        told, name = list(enumerate(story)), f"seed{seed}"
        (chance := random.Random(seed)).shuffle(told)
        world.configure(name)
        for place, text in told:
            at = start - timedelta(days=60 - 5 * place)
            world.post(*exchanges(1, at, user=text, session=str(place)), profile=name)
            if chance.random() < 0.6:
                world.settle()
        world.settle()
        book = {entry.id: entry for entry in entries(world, Listed.ALL, name)}
        words = {id: entry.text for id, entry in book.items()}
        books.append(
            {
                (
                    e.text,
                    e.state,
                    e.on,
                    e.first_at,
                    e.last_at,
                    e.times_noted,
                    words.get(e.replaced_by),
                )
                for e in book.values()
            }
        )
    assert all(book == books[0] for book in books)
    assert {text for text, state, *_ in books[0] if state == "superseded"} == {
        *story[2:5],
    }


def test_a_models_three_wordings_make_one_entry(world):
    wordings = (
        "Is allergic to peanuts.",
        "Has a peanut allergy.",
        "The user is allergic to peanuts.",
    )
    note_by_model(world, "Is there anything to avoid in satay?", *wordings)
    assert len(entries(world)) == 1


def test_no_entry_has_a_secret_whoever_proposes_it(world):
    note_by_model(world, "How do I restart a router?", "Their wifi password is plum-otter-9.")
    field_book.add(world.runtime, "default", NewEntry(text="My bank PIN is 4471."))
    assert texts(world) == ["My bank PIN is [secret]."]


def test_deleting_a_cancellation_does_not_put_the_plan_back_on(world):
    say(world, "My wedding is in three months.", 9)
    say(world, "The wedding is off.", 2)
    erasing.entry(world.runtime, "default", entries(world)[0].id)
    assert (texts(world), len(entries(world, Listed.SUPERSEDED))) == ([], 1)


def test_no_reader_changes_what_the_owner_wrote_or_restored(world):
    say(world, "I work as a nurse.", 9)
    say(world, "I now work as a teacher.", 5)
    (nurse,) = entries(world, Listed.SUPERSEDED)
    field_book.change(world.runtime, "default", nurse.id, EntryChanges(state="current"))
    own = field_book.add(world.runtime, "default", NewEntry(text="I live in Ghent."))
    say(world, "I now live in Utrecht.")
    say(world, "I now work as a baker.")
    assert {nurse.id, own.id} <= {entry.id for entry in entries(world)}
    kept = field_book.entry(world.runtime, "default", own.id)
    assert kept.model_copy(update={"questioned_by": None}) == own


def test_a_zone_that_is_set_later_dates_the_events_again(world):
    world.clock.advance_to("22:00")
    say(world, "My driving test is tomorrow.")
    (before,) = entries(world)
    world.configure(timezone="Pacific/Auckland")
    assert entries(world)[0].on == before.on + timedelta(days=1)


def test_the_routes_add_correct_date_pin_and_search(world):
    api = client(world)
    added = api.post(LORE, json={"text": "Mum's birthday is on 3 May"}).json()
    assert (added["by"], added["yearly"], added["on"][5:]) == ("owner", True, "05-03")
    api.post(LORE, json={"text": "I keep bees."})

    day = date(world.now.year + 1, 5, 4).isoformat()
    changes = {"text": "Mum's party", "on": day, "yearly": False, "pinned": True}
    changed = api.patch(f"{LORE}/{added['id']}", json=changes).json()
    assert changed.items() >= changes.items()
    assert [each["text"] for each in api.get(LORE, params={"q": "bee"}).json()["items"]] == [
        "I keep bees."
    ]


def test_writing_needs_control_and_bad_input_is_named(world):
    reader, api = client(world, issue(world, "lore").token), client(world)
    assert reader.post(LORE, json={"text": "I keep bees."}).status_code == 403
    assert reader.patch(f"{LORE}/1", json={"pinned": True}).status_code == 403
    for body, cause in [
        ({"text": "bees " * 500}, "at most"),
        ({"text": " … "}, "needs some words"),
        ({"text": "A trip", "on": "2031-05-03", "until": "2031-05-01"}, "before the first"),
    ]:
        refused = api.post(LORE, json=body)
        assert (refused.status_code, cause in refused.json()["detail"]) == (422, True)
    assert api.patch(f"{LORE}/{2**70}", json={"pinned": True}).status_code == 404
    assert entries(world) == []


def test_typing_an_entry_again_keeps_it_where_the_owner_filed_it(world):
    new = NewEntry(text="I see Dr Okafor on Mondays")
    id = field_book.add(world.runtime, "default", new).id
    field_book.change(world.runtime, "default", id, EntryChanges(topic="money"))
    again = field_book.add(world.runtime, "default", new)
    assert (again.id, again.topic) == (id, "money")


def test_a_models_note_without_a_word_makes_no_entry(world):
    note_by_model(world, "What is a good name for a boat?", "...")
    assert texts(world) == []
