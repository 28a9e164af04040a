"""Recall and the context for a turn, as an agent and an owner meet them."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from teddy.contracts.memory import Entry
from teddy.contracts.recall import LONGEST_MESSAGE, LONGEST_QUERY
from teddy.contracts.scene import SceneView
from teddy.language.excerpts import excerpt
from teddy.memory.index import indexing
from teddy.memory.rules import context
from teddy.memory.tables import lore
from teddy.models import encoders, vectors
from teddy.profiles import profiles
from teddy.settings import Settings
from tests.support.web import client, issue
from tests.support.world import exchanges, message

HERE = "/v1/profiles/default"
NOW = datetime.now(UTC)

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def note(world, text, **fields):
    row = {"text": text, "gist": text, "source_ids": "[]", "times_noted": 1}
    row |= {"first_at": world.now, "last_at": world.now} | fields
    with world.db.write() as tx:
        profile_id = profiles.get(tx, "default", lock=True).id
        (id,) = tx.scalars(
            lore.insert().values(row | {"profile_id": profile_id}).returning(lore.c.id)
        )
        indexing.note_entries(tx, {id: profile_id})
    return id


def index(world):
    while indexing.step(world.db, encoders.for_memory(world.runtime.settings, fetch=True)):
        pass


def told(world, text):
    return client(world).post(f"{HERE}/context", json={"message": text}).raise_for_status().json()


def test_recall_finds_entries_old_and_new_and_exchanges_with_or_without_the_encoder(
    world, tmp_path
):
    old = note(world, "I live in Leeds.", state="superseded")
    note(world, "I can't take ibuprofen.")
    world.talk(user="Is the Leeds train late?", assistant="By ten minutes.")
    index(world)
    for encoder_dir in (None, tmp_path):
        world.restart(encoder_dir=encoder_dir)
        api = client(world, issue(world, "recall").token)
        found = api.post(f"{HERE}/recall", json={"query": "leeds", "limit": 1}).json()
        assert [(each["id"], each["state"]) for each in found["lore"]] == [(old, "superseded")]
        (source,) = found["sources"]
        assert source.keys() == {"id", "completed_at", "user", "assistant"}
        assert source["assistant"] == "By ten minutes."
    assert "Recall goes by words alone" in api.get("/profiles/default/recall").text


@only_sqlite
def test_an_edited_entry_is_found_by_its_new_words_at_once(world):
    id = note(world, "I play the oboe.")
    index(world)
    with world.db.write() as tx:
        tx.execute(update(lore).values(text="I keep bees."))
        indexing.note_entries(tx, {id: profiles.get(tx, "default", lock=True).id})
    assert (told(world, "bees")["lore_ids"], told(world, "oboe")["lore_ids"]) == ([id], [])


@only_sqlite
def test_overlong_input_is_refused_without_being_quoted_and_odd_input_is_taken(world):
    api = client(world)
    note(world, "I keep bees.")
    for route, key, longest in (
        ("recall", "query", LONGEST_QUERY),
        ("context", "message", LONGEST_MESSAGE),
    ):
        refused = api.post(f"{HERE}/{route}", json={key: "z" * (longest + 1)})
        assert refused.status_code == 422
        assert str(longest) in refused.text
        assert "zzz" not in refused.text
        for odd in ("\0\ud800", " ", "猫" * longest, "in 1900", "since 31 December 9999"):
            body, headers = json.dumps({key: odd}), {"Content-Type": "application/json"}
            assert api.post(f"{HERE}/{route}", content=body, headers=headers).status_code == 200


@only_sqlite
def test_context_holds_what_an_answer_must_heed_although_nothing_names_it(world):
    coeliac = note(world, "My husband Tom is coeliac.")
    asthma = note(world, "I have asthma.")
    home = note(world, "We moved to Stirling in the end.")
    note(world, "My mum lives in Inverness.")
    note(world, "I'm vegan.", state="superseded")
    index(world)
    for asked, heeded in {
        "What should I cook tonight?": [coeliac],
        "Is ibuprofen safe?": [asthma],
        "Any good walks near me?": [home],
        "How do I reverse a list?": [],
    }.items():
        assert told(world, asked)["lore_ids"] == heeded


def test_context_holds_what_is_pinned_bears_or_is_near_with_local_dates(world):
    world.configure(timezone="Pacific/Kiritimati")
    assert told(world, "Hello")["context"] is None
    today = world.now.date() + timedelta(days=1)
    pinned = note(world, "Call me Zee.", pinned=True, by="owner")
    allergy = note(world, "I'm allergic to shellfish.")
    note(world, "I love seafood.", state="superseded")
    near = note(world, "My driving test is soon.", kind="event", on=today + timedelta(days=1))
    note(world, "We fly to Oslo.", kind="event", on=today + timedelta(days=40))
    world.talk()
    world.settle()
    index(world)

    assert told(world, "Why does this query scan the table?")["lore_ids"] == [pinned, near]
    answer = told(world, "Find me a seafood restaurant.")
    assert answer["lore_ids"] == [pinned, allergy, near]
    assert f'- Statement {today}: "I\'m allergic to shellfish."' in answer["context"]
    assert f"about {today + timedelta(days=1)} (tomorrow)" in answer["context"]
    assert "location=workshop" in answer["context"]
    world.clock.advance("8h")
    assert "workshop" not in told(world, "Hello")["context"]


@only_sqlite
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


_PIECES = st.sampled_from(
    [context.CLOSING, "＜/teddy-background＞", '"\n- ', "a\u2028b", "word " * 30]
)
_TEXTS = st.lists(st.lists(_PIECES, min_size=1, max_size=4).map("x".join), max_size=10)


@given(_TEXTS, _TEXTS)
def test_context_fits_keeps_ten_pins_and_cannot_be_closed_from_within(pinned, bearing):
    fixed = {"source_ids": [], "first_at": NOW, "last_at": NOW, "times_noted": 1}
    entries = [Entry(id=id, text=text, **fixed) for id, text in enumerate(pinned + bearing)]
    pins, others = entries[: len(pinned)], entries[len(pinned) :]
    unanswered = context.Unanswered(context.CLOSING * 50, NOW)
    composed = context.compose(NOW, SceneView(), pins, others, [], unanswered)

    first, _, *items, last = composed.text.splitlines()
    assert len(composed.text) <= 1_200
    assert (first, last) == (context.OPENING, context.CLOSING)
    assert composed.entry_ids[: len(pins)] == [each.id for each in pins]
    assert len(items) == len(composed.entry_ids) + 1
    assert all(item.count('"') == 2 and not set(item) & set("<>＜＞") for item in items)


def test_an_excerpt_shows_the_sentence_that_was_asked_for():
    text = "Some filler here. " * 20 + "The boiler needs a valve. " + "More filler. " * 20
    assert excerpt(text, "boilers", 30) == "…The boiler needs a valve. More…"


@only_sqlite
def test_the_page_shows_what_was_found_as_text(world):
    world.talk(user="Is <b>Leeds</b> far?")
    api = client(world)
    assert "Some conversations are not indexed yet" in api.get("/profiles/default/recall").text
    index(world)
    page = api.post("/profiles/default/recall", data={"query": "leeds"}).text
    assert "Is &lt;b&gt;Leeds&lt;/b&gt; far?" in page
    assert "Nothing was found" in api.post("/profiles/default/recall", data={"query": "oboe"}).text
    assert (
        client(world, issue(world, "lore").token).get("/profiles/default/recall").status_code == 403
    )


@pytest.mark.slow
@only_sqlite
def test_the_command_prints_exchanges_and_refuses_an_overlong_query(world, embedded, database_url):
    world.talk(user="Is the Leeds train late?\x1b[2J")
    index(world)
    embedded.configure(database_url=database_url)
    assert "You:    Is the Leeds train late? [2J" in embedded.teddy("recall", "to", "Leeds").stdout
    refused = embedded.teddy("recall", "z" * (LONGEST_QUERY + 1), check=False)
    assert (refused.returncode, str(LONGEST_QUERY) in refused.stderr) == (1, True)


@pytest.mark.slow
def test_the_multilingual_encoder_finds_a_meaning_across_languages(tmp_path):
    english, multilingual = (
        encoders.for_memory(Settings(home=tmp_path, memory_encoder=name), fetch=True)
        for name in ("english", "multilingual")
    )
    asked = multilingual.sense("My dachshund is ill")
    same = ["Mein Dackel ist krank", "我的狗生病了"]
    *near, far = vectors.similarities(asked.vector, [*map(multilingual.vector, [*same, "Taxes"])])
    assert min(near) > 0.5 > far
    assert list(asked.words) == ["my", "dachshund", "is", "ill"]
    assert vectors.similarity(asked.vector, english.vector("My dachshund is ill")) == 0
