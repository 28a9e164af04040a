"""Conversations are kept, and whole, and an import brings back what was lost."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import func, update

from teddy.contracts.ambient import SIDE_LENGTH
from teddy.contracts.recall import Query
from teddy.conversations.tables import sources
from teddy.operations import erasing, exporting, field_book, importing, profiles, recall
from teddy.operations.validation import validate
from tests.support.hermes_store import HermesStore
from tests.support.stand_ins import proposal
from tests.support.web import client
from tests.support.world import exchanges, message

FILLER = "The hinge on the left squeaks whenever the wind picks up. "
KIWI = "I am allergic to kiwifruit."


@pytest.fixture(autouse=True)
def _valid_afterwards(world):
    world.model.propose = lambda packet: proposal(packet, lore=[])
    yield
    assert validate(world.runtime).findings == []


def found(world, query):
    return recall.recall(world.runtime, "default", Query(query=query)).sources


def said(world):
    return [row.user_text for row in world.rows(sources)]


def imported(world, tmp_path, posted):
    (file := tmp_path / "messages.jsonl").write_text("".join(f"{json.dumps(m)}\n" for m in posted))
    return importing.import_path(world.runtime, "default", file)


def a_year(world):
    return [
        each
        for day in range(365, 0, -5)
        for each in exchanges(
            1,
            world.now - timedelta(days=day),
            user="We ate at Zarzamora." if day == 365 else f"What is {day} squared?",
            session=f"month {day // 30}",
        )
    ]


def expire(world, wait):
    """As a release did whose default was 30 days."""
    world.configure(memory={"keep_conversations": "30d"})
    world.clock.advance(wait)
    world.sweep()
    world.configure(memory={"keep_conversations": None})


def test_a_year_that_was_imported_is_recalled_400_days_later(world, tmp_path):
    world.restart(memory_reader="embedded")
    imported(world, tmp_path, a_year(world))
    world.sweep()
    world.clock.advance("400d")
    world.sweep()
    assert len(said(world)) == 73
    assert found(world, "Zarzamora")[0].user == "We ate at Zarzamora."


def test_a_term_that_the_installation_or_the_profile_chose_holds(world):
    world.restart(keep_text="30d")
    world.configure("brief", memory={"keep_conversations": "2d"})
    world.configure("lasting", memory={"keep_conversations": "forever"})
    for name in ("default", "brief", "lasting"):
        world.talk(1, name, user=name)
    for wait, left in [("3d", ["default", "lasting"]), ("28d", ["lasting"])]:
        world.clock.advance(wait)
        world.sweep()
        assert said(world) == left


def test_a_message_that_never_got_a_reply_is_kept_and_makes_no_scene(world):
    world.restart(memory_reader="embedded")
    world.post(message("user", KIWI, world.now))
    world.clock.advance("31d")
    world.sweep()
    world.sweep()
    assert [(each.user, each.assistant) for each in found(world, "kiwifruit")] == [
        (KIWI, "[no reply]")
    ]
    assert world.scene().state == "none"


@pytest.mark.parametrize("wait", ["31d", "100d"], ids=["ids still known", "sessions pruned"])
def test_importing_again_brings_back_what_has_expired_and_only_once(world, tmp_path, wait):
    year = a_year(world)
    imported(world, tmp_path, year)
    before = said(world)
    expire(world, wait)
    assert said(world) == []
    assert imported(world, tmp_path, year).taken.sources_added == 73
    assert imported(world, tmp_path, year).taken.sources_added == 0
    assert sorted(said(world)) == sorted(before)


def test_importing_again_fills_a_conversation_of_which_only_the_start_has_expired(world, tmp_path):
    first = exchanges(1, world.now, user="One.")
    world.post(*first)
    world.clock.advance("20d")
    world.post(*(second := exchanges(1, world.now, user="Two.")))
    expire(world, "11d")
    assert imported(world, tmp_path, first + second).remarks == [
        "Exchanges brought back, that had expired or been cut short: 1."
    ]
    assert sorted(said(world)) == ["One.", "Two."]


def test_a_format_without_dates_comes_back_too_unless_it_was_erased(world, tmp_path):
    def line(text):
        return {"messages": [{"role": role, "content": text} for role in ("user", "assistant")]}

    lines = [line("Kept."), line("Erased.")]
    imported(world, tmp_path, lines)
    erasing.source(world.runtime, "default", str(world.rows(sources)[1].id))
    expire(world, "31d")
    for _ in range(2):
        world.clock.advance("1h")
        imported(world, tmp_path, lines)
        assert said(world) == ["Kept."]


def test_importing_an_agents_store_again_brings_back_its_turns(world, tmp_path):
    with HermesStore(tmp_path / "hermes", world.now - timedelta(hours=1)) as store:
        store.session().talk("The tap drips.", FILLER * 60 + KIWI)
    importing.import_path(world.runtime, "default", tmp_path / "hermes")
    before = said(world)
    assert before[-1].endswith(KIWI)
    expire(world, "31d")
    for _ in range(2):
        importing.import_path(world.runtime, "default", tmp_path / "hermes")
        assert said(world) == before


def test_importing_again_completes_what_an_earlier_release_cut_short(world, tmp_path):
    world.restart(memory_reader="embedded")
    world.post(*(posted := exchanges(1, world.now, user=FILLER * 90 + KIWI)))
    world.execute(update(sources).values(user_text=func.substr(sources.c.user_text, 1, 2_000)))
    world.sweep()
    assert found(world, "kiwifruit") == []
    assert imported(world, tmp_path, posted).taken.sources_restored == 1
    world.sweep()
    assert (len(said(world)), KIWI in found(world, "kiwifruit")[0].user) == (1, True)
    assert KIWI in [each.text for each in field_book.entries(world.runtime, "default").items]


@pytest.mark.parametrize(
    "messages",
    [
        [FILLER * 90 + KIWI],
        [f"{FILLER * 700}{KIWI} {FILLER * 700}"],
        [FILLER * 90, KIWI],
    ],
    ids=["at the end", "in the middle", "in a second message"],
)
def test_a_fact_is_noted_and_recalled_wherever_it_stands(world, messages):
    world.restart(memory_reader="embedded")
    asked = [message("user", text, world.now) for text in messages]
    world.post(*asked, message("assistant", "I see.", world.now))
    world.sweep()
    assert KIWI in [each.text for each in field_book.entries(world.runtime, "default").items]
    (source,) = found(world, "kiwifruit")
    assert (KIWI in source.user, len(source.user) <= SIDE_LENGTH) == (True, True)
    assert len(world.model.packets[0]["sources"][0]["user"]) <= SIDE_LENGTH
    whole = client(world).get(f"/v1/profiles/default/sources/{source.id}").json()["source"]
    assert whole["user"] == "\n".join(each.strip() for each in messages)


def test_a_chat_model_reads_a_long_message_in_parts(world):
    world.restart(memory_reader="endpoint")
    world.talk(user=(text := " ".join(f"Shelf {n} holds a jar." for n in range(300))))
    world.sweep()
    shown = [each["user"] for reading in world.model.readings for each in reading["sources"]]
    assert len(shown) == 4
    assert "".join(each.rpartition(" […] ")[2] for each in shown) == text


def test_past_the_limit_a_side_keeps_its_ends_and_the_post_says_so(world):
    posted = exchanges(1, world.now, user=f"First. {FILLER * 2_000}Last.")
    reply = client(world).post("/v1/profiles/default/messages", json={"messages": posted})
    (text,) = said(world)
    assert (reply.json()["messages_cut"], text[:6], text[-5:]) == (1, "First.", "Last.")
    assert 99_000 < len(text) <= 100_000


@pytest.mark.parametrize("is_erased", [False, True])
def test_an_import_knows_a_message_that_was_stored_without_its_reply(world, tmp_path, is_erased):
    question = message("user", KIWI, world.now)
    reply = message("assistant", "Ok.", world.now + timedelta(minutes=1))
    world.post(question)
    world.clock.advance("31d")
    world.sweep()
    if is_erased:
        erasing.source(world.runtime, "default", str(world.rows(sources)[0].id))
    for _ in range(2):
        imported(world, tmp_path, [question, reply])
        stored = [(row.user_text, row.assistant_text) for row in world.rows(sources)]
        assert stored == ([] if is_erased else [(KIWI, "Ok.")])


def test_a_takeout_that_groups_exchanges_otherwise_neither_doubles_nor_restores(world, tmp_path):
    old = [
        {"header": "Gemini Apps", "title": f"Prompted {text}", "time": f"2025-03-01T10:0{n}:00Z"}
        for n, text in enumerate(["Kept.", "Erased."])
    ]
    imported(world, tmp_path, old)
    erasing.source(world.runtime, "default", str(world.rows(sources)[1].id))
    imported(world, tmp_path, [each | {"details": [{"url": "/app/1f"}]} for each in old])
    assert said(world) == ["Kept."]


def test_a_format_without_dates_is_known_in_a_profile_filled_from_an_export(world, tmp_path):
    turns = [(role, text) for text in ("Kept.", "Erased.") for role in ("user", "assistant")]
    lines = [{"messages": [{"role": role, "content": text} for role, text in turns]}]
    imported(world, tmp_path, lines)
    exporting.export(world.runtime, "default", export := tmp_path / "export.zip")
    profiles.delete(world.runtime, "default")
    world.configure()
    importing.import_path(world.runtime, "default", export)
    erasing.source(world.runtime, "default", str(world.rows(sources)[1].id))
    world.clock.advance("1h")
    imported(world, tmp_path, lines)
    assert said(world) == ["Kept."]
