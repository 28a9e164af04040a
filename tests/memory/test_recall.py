"""Recall and the context for a turn, as an agent and an owner meet them."""

import json

import pytest
from sqlalchemy import update

from teddy.contracts.recall import LONGEST_MESSAGE, LONGEST_QUERY
from teddy.language.excerpts import excerpt
from teddy.memory.index import indexing
from teddy.memory.tables import lore
from teddy.models import encoders, vectors
from teddy.operations import field_book
from teddy.profiles import profiles
from teddy.settings import Settings
from tests.support.entries import index, note
from tests.support.web import client, issue

HERE = "/v1/profiles/default"

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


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
    found = (field_book.entries(world.runtime, "default", query=q).items for q in ("bees", "oboe"))
    assert [[entry.id for entry in each] for each in found] == [[id], []]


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
    assert vectors.similarities(asked.vector, [english.vector("My dachshund is ill")])[0] == 0
