"""Filling the index, and finding sources in it."""

import io
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import delete, select, update

from teddy.conversations.tables import sources
from teddy.language import terms
from teddy.memory.index import indexing, search
from teddy.memory.index.tables import indexes, source_index
from teddy.models import encoders
from teddy.operations import backups
from teddy.operations.forgetting import forget
from teddy.profiles import profiles
from tests.support.world import exchanges

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def encoder(world):
    return encoders.for_memory(world.runtime.settings, fetch=True)


class Wrapped:
    """The encoder under another tag, which does something before it reads a text."""

    def __init__(self, encoder, tag=None, before=lambda text: None):
        self.encoder, self.tag, self.before = encoder, tag or encoder.tag, before

    def sense(self, text):
        self.before(text)
        sense = self.encoder.sense(text)
        return type(sense)(bytes([self.tag]) + sense.vector[1:], sense.words)


def say(world, *said, profile="default", days_ago=0):
    """Each in a session of its own."""
    for text in said:
        at = world.now - timedelta(days=days_ago)
        posted = exchanges(1, at, user=text, assistant="OK.", session=uuid4().hex)
        world.post(*posted, profile=profile)


def index(world, encoder=None):
    while indexing.step(world.db, encoder):
        pass


def found(world, query, encoder=None, profile="default", **options):
    with world.db.read() as tx:
        sense = encoder and encoder.sense(query)
        best = search.sources(tx, profiles.get(tx, profile), query, sense, 10, **options)
    return [source.user for source in best]


def waiting(world):
    with world.db.read() as tx:
        return len(tx.scalars(indexing.unindexed(profiles.get(tx, "default").id)))


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We planted tomatoes.", "planting"),
        ("My son's hat", "son"),
        ("My son's hat", "hat"),
        ("Wir haben die Häuser verkauft.", "Haus"),
        ("Compré dos camisas en el mercado.", "camisa"),
        ("J'ai vu l'hôpital.", "hopital"),
        ("Мы купили собаку.", "собака"),
        ("我下周去成都出差", "成都"),
        ("我家猫叫汤圆", "猫"),
        ("来週は京都でラーメンを食べます", "ラーメン"),
        ("新しいｉＰｈｏｎｅを買った", "iphone"),
        ("내일 병원에 갑니다", "병원"),
        ("मुझे किताब चाहिए", "किताब"),
    ],
)
def test_a_word_is_found_in_any_form_and_script(text, query):
    sought = terms.of_query(query)
    assert sought
    assert all(set(word.terms) & set(terms.of_text(text)) for word in sought)


@pytest.mark.parametrize(("text", "query"), [("the car", "care"), ("a plan", "plane")])
def test_another_languages_stem_finds_no_english_word(text, query):
    (sought,) = terms.of_query(query)
    assert not set(sought.terms) & set(terms.of_text(text))


def test_a_source_is_found_by_its_words_or_its_meaning(world, encoder):
    say(world, *(said := ["We planted tomatoes.", "Our puppy chews shoes.", "我下周去成都出差"]))
    assert waiting(world) == 3
    index(world, encoder)
    assert waiting(world) == 0
    assert found(world, "planting a tomato") == [said[0]]
    assert found(world, "成都", encoder) == [said[2]]
    assert found(world, "dog") == []
    assert found(world, "dog", encoder)[0] == said[1]
    for query in ('tomatoes" OR *', "NOT tomatoes", "terms:tomatoes & !(", "^tomatoes'); --"):
        assert found(world, query) == [said[0]]
    assert found(world, '" * :') == []


@only_sqlite
def test_a_time_that_the_query_names_comes_first(world):
    for days in (300, 150, 1):
        say(world, f"The boiler broke, code E{days}.", days_ago=days)
    index(world)
    month = f"{world.now - timedelta(days=150):%B %Y}"
    assert found(world, "boiler")[0].endswith("E1.")
    assert found(world, f"the boiler in {month}")[0].endswith("E150.")
    assert found(world, f"What did we talk about in {month}?") == ["The boiler broke, code E150."]
    assert len(found(world, "boiler", since=world.now - timedelta(days=200))) == 2


def test_a_hidden_deleted_or_strangers_source_is_never_found(world):
    world.configure("other")
    say(world, "My ferret is called Stranger.", profile="other")
    for text in ("My ferret is called Hidden.", "It bites."):
        world.talk(user=text)
    say(world, "My ferret is called Gone.")
    index(world)
    assert len(found(world, "ferret")) == 3
    world.execute(update(sources).where(sources.c.user_text.contains("Hidden")).values(hidden=True))
    world.execute(delete(sources).where(sources.c.user_text.contains("Gone")))
    assert found(world, "ferret") == []
    assert len(world.rows(source_index)) == 3
    assert found(world, "ferret", profile="other") == ["My ferret is called Stranger."]


def test_a_change_of_encoder_rebuilds_the_index_and_words_are_found_meanwhile(world, encoder):
    say(world, "Our puppy chews shoes.", "We planted tomatoes.")
    index(world)
    for each in (encoder, Wrapped(encoder, tag=9)):
        world.execute(update(indexes).values(chosen=each.tag))
        assert found(world, "dog", each) == []
        assert indexing.step(world.db, each, 1) == waiting(world) == 1
        assert found(world, "shoes", each)[0] == "Our puppy chews shoes."
        index(world, each)
        assert found(world, "dog", each)[0] == "Our puppy chews shoes."
    assert indexing.step(world.db, None) == 0


@only_sqlite
def test_profiles_take_turns_and_a_killed_workers_turn_ends(world, encoder):
    def kill(_):
        raise SystemExit

    world.configure("other")
    world.talk(30)
    world.clock.advance("1s")
    say(world, "We planted tomatoes.", profile="other")
    with pytest.raises(SystemExit):
        indexing.step(world.db, Wrapped(encoder, before=kill), 1)
    index(world)
    assert (found(world, "tomato", profile="other") != [], waiting(world)) == (True, 30)

    world.clock.advance("30s")
    say(world, "We planted beans.", profile="other")
    indexing.step(world.db, None, 4)
    assert (found(world, "beans", profile="other") != [], waiting(world)) == (True, 28)
    world.clock.now -= timedelta(hours=1)
    index(world)
    assert waiting(world) == 0


@only_sqlite
def test_a_source_that_the_encoder_fails_on_keeps_its_words_and_holds_up_no_other(
    world, encoder, caplog
):
    def refuse(text):
        if "poison" in text:
            raise ValueError(text)

    say(world, "Our puppy chews shoes.", "The poison ivy is back.")
    index(world, Wrapped(encoder, before=refuse))
    assert waiting(world) == 0
    assert found(world, "dog", encoder)[0] == "Our puppy chews shoes."
    assert found(world, "ivy") == ["The poison ivy is back."]
    assert "could not be indexed" in caplog.text
    assert "poison" not in str([vars(record) for record in caplog.records])


def test_what_is_forgotten_while_the_encoder_reads_it_stays_forgotten(world, encoder):
    say(world, "Our puppy chews shoes.")
    index(world, Wrapped(encoder, before=lambda _: forget(world.runtime, "default")))
    assert world.rows(source_index) == []


@only_sqlite
def test_forget_leaves_neither_the_word_nor_the_key_of_its_digest(world, encoder):
    say(world, "The zyxomatic is in the shed.")
    index(world, encoder)
    with world.db.read() as tx:
        (salt,) = tx.scalars(select(indexing.indexes.c.salt))
    file = Path(world.db.engine.url.database)

    def stored():
        return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))

    assert all(secret in stored() for secret in (b"zyxomat", salt.encode()))
    forget(world.runtime, "default")
    assert not any(secret in stored() for secret in (b"zyxomat", salt.encode()))


def test_a_backup_keeps_the_index(world, encoder, tmp_path):
    say(world, "Our puppy chews shoes.", "We planted tomatoes.")
    index(world, encoder)
    before = world.rows(source_index)
    backups.back_up(world.runtime, file := tmp_path / "backup.jsonl.gz")
    backups.restore(world.runtime, io.BytesIO(file.read_bytes()), replace=True)
    assert world.rows(source_index) == before
    assert found(world, "tomato") == ["We planted tomatoes."]
