"""Following a Hermes store: every turn of the owner's once, and nothing else."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from teddy.contracts.feeds import Feed
from teddy.conversations.tables import sources
from teddy.integrations.hermes import owner_rows
from teddy.integrations.hermes.state import Cursor, Store
from teddy.operations import feeds, status
from teddy.queues import Service
from teddy_cli import import_report
from teddy_intake.watcher import Watcher
from tests.support.hermes_store import CHAT, HermesStore


@pytest.fixture
def hermes(world, tmp_path):
    with HermesStore(tmp_path / "hermes", world.now) as store:
        feeds.follow(world.runtime, "default", Feed(home=store.home, chats=[CHAT]), "hermes")
        yield store


@pytest.fixture(params=["live", "afterwards"])
def meanwhile(request, world):
    """Intake either looks between two steps, or finds only what came of them."""
    return lambda: request.param == "live" and world.sweep(Service.INTAKE)


def exchanges(world):
    world.sweep(Service.INTAKE)
    return [(row.user_text, row.assistant_text) for row in world.rows(sources)]


def asked(world):
    return [question for question, _ in exchanges(world)]


def intake(world):
    return status.profile_status(world.runtime, "default").intake


def test_a_turn_counts_when_its_reply_is_finished_however_often_intake_looks(world, hermes):
    chat = hermes.session()
    chat.add("user", "The tap drips.")
    assert asked(world) == []
    chat.add("user", "The kitchen one.")
    chat.add("assistant", "Let me look.", tool_calls='[{"id": "1"}]', finish_reason="tool_calls")
    chat.add("tool", "washers: 3")
    chat.add("assistant", "Operation interrupted.")
    assert asked(world) == []

    chat.reply("Change the washer.")

    whole = [("The tap drips.\nThe kitchen one.", "Change the washer.")]
    assert exchanges(world) == exchanges(world) == whole


def test_only_the_owners_own_words_are_kept(world, hermes):
    chat = hermes.session()
    photo = [{"type": "image_url", "image_url": "data:"}, {"type": "text", "text": "Which fern?"}]
    chat.talk("[Cron delivery: news]\nRain.", "[System: continue]", f"\0json:{json.dumps(photo)}")
    chat.add("user", "Overheard.", observed=1)
    chat.talk('[Replying to: "Rain."]\n\nAgain?', "[sic] is Latin")

    assert asked(world) == ["Which fern?", "Again?", "[sic] is Latin"]


def test_a_retry_neither_doubles_a_turn_nor_loses_one(world, hermes, meanwhile):
    chat = hermes.session().talk("one")
    chat.add("assistant", "A mirror, which the retry merges into the reply before it.")
    chat.add("user", "two,")
    chat.talk("and more", "three")
    for _ in range(2):
        meanwhile()
        chat.retry()
    chat.talk("four")

    assert asked(world) == ["one", "two,\nand more", "three", "four"]


def test_a_retry_of_a_sessions_only_turn_adds_nothing(world, hermes):
    chat = hermes.session().talk("one")
    assert asked(world) == ["one"]

    chat.retry()

    assert asked(world) == ["one"]


def test_an_undone_turn_is_left_out_unless_it_was_read_before(world, hermes):
    chat = hermes.session().talk("one", "unread")
    chat.undo()
    chat.talk("read")
    assert asked(world) == ["one", "read"]

    chat.undo()
    chat.talk("two")

    assert asked(world) == ["one", "read", "two"]


@pytest.mark.parametrize("redated", [False, True], ids=["old times", "fresh times"])
@pytest.mark.parametrize("in_place", [True, False], ids=["in place", "into a child"])
def test_compaction_neither_doubles_a_turn_nor_loses_one(
    world, hermes, meanwhile, in_place, redated
):
    chat = hermes.session().talk("one", "two", "three")
    for question in ("four", "three"):
        meanwhile()
        chat = chat.compact(in_place=in_place, redated=redated)
        meanwhile()
        chat.talk(question)

    expected = ["one", "two", "three", "four", "three"]
    assert exchanges(world) == [(question, f"About {question}") for question in expected]


def test_a_branch_adds_only_what_is_said_in_it(world, hermes, meanwhile):
    trunk = hermes.session("cli").talk("one", "two")
    meanwhile()
    trunk.branch().talk("three")

    assert asked(world) == ["one", "two", "three"]


def test_a_turn_that_the_owner_really_repeats_counts_again(world, hermes, meanwhile):
    chat = hermes.session().talk("Any news?")
    meanwhile()
    chat.talk("Any news?")
    meanwhile()
    chat.end().talk("Any news?")

    assert asked(world) == ["Any news?"] * 3


def test_other_people_groups_and_machines_are_left_out(world, hermes):
    own = hermes.session().talk("in the chat")
    hermes.session("cli").talk("in the terminal")
    hermes.session(thread_id="7").talk("in a thread")
    hermes.session("telegram:456").talk("a guest", "again").compact(in_place=False).talk("on")
    hermes.session("discord:123").talk("the same id elsewhere")
    hermes.session(user_id="456").talk("a second person in the chat")
    group = hermes.session("telegram:-9", chat_type="group", user_id="123").talk("in a group")
    hermes.session("cli", parent_session_id=group.id).talk("the group's, carried on")
    for machine in ("cron", "subagent", "tool", "webhook"):
        hermes.session(machine, parent_session_id=own.id).talk(machine)
    hermes.session("cli", model_config=json.dumps({"_delegate_from": own.id})).talk("a delegate")

    assert asked(world) == ["in the chat", "in the terminal", "in a thread"]


def test_a_reply_dated_in_the_future_takes_its_question_with_it(world, hermes):
    chat = hermes.session()
    chat.add("user", "one")
    chat.reply("Too early.", timestamp=(world.now + timedelta(days=1)).timestamp())
    chat.talk("two")

    assert asked(world) == ["two"]


def test_a_wider_feed_brings_in_the_rest_and_nothing_twice(world, hermes, monkeypatch):
    monkeypatch.setattr(owner_rows, "PART_ROWS", 3)
    chat = hermes.session().talk("old")
    recent = Feed(home=hermes.home, chats=[CHAT], since=world.now - timedelta(minutes=30))
    hermes.time = recent.since.timestamp()
    chat.talk("one", "two", "three")
    feeds.follow(world.runtime, "default", recent, "hermes")
    assert asked(world) == ["one", "two", "three"]

    feeds.follow(world.runtime, "default", Feed(home=hermes.home, chats=[CHAT]), "hermes")

    assert asked(world) == ["one", "two", "three", "old"]


def test_importing_and_following_know_each_others_turns(world, hermes):
    chat = hermes.session().talk("one")
    hermes.session("telegram:456").talk("a guest")
    assert asked(world) == ["one"]
    chat.talk("two")

    assert import_report.import_path(world.runtime, "default", hermes.home).taken.sources_added == 1
    assert asked(world) == ["one", "two"]


def test_a_store_that_was_replaced_is_read_from_its_start(world, hermes):
    hermes.session().talk("one")
    assert asked(world) == ["one"]
    hermes.db.close()
    for file in hermes.home.iterdir():
        file.unlink()

    with HermesStore(hermes.home, world.now + timedelta(minutes=5)) as fresh:
        fresh.session().talk("two", "three")
        assert asked(world) == ["one", "two", "three"]


def test_a_write_is_noticed_between_sweeps_and_the_store_is_never_written(world, hermes):
    chat, watcher = hermes.session(), Watcher(world.runtime)
    watcher.sweep()
    watcher.look()
    chat.talk("one")
    files = [hermes.file, hermes.home / "state.db-wal"]
    before = [file.read_bytes() for file in files]

    watcher.look()

    assert len(world.rows(sources)) == 1
    assert [file.read_bytes() for file in files] == before


def test_a_locked_store_is_unavailable_until_it_is_free(world, hermes):
    hermes.db.execute("PRAGMA locking_mode = EXCLUSIVE")
    hermes.session().talk("one")
    assert asked(world) == []
    assert intake(world).waiting.reason == "hermes_locked"

    hermes.db.close()

    assert asked(world) == ["one"]
    assert intake(world).waiting is None


def test_an_absent_or_unreadable_store_is_unavailable_and_holds_up_no_other(
    world, hermes, tmp_path
):
    world.configure("other")
    feeds.follow(world.runtime, "other", Feed(home=hermes.home), "hermes")
    feeds.follow(world.runtime, "default", Feed(home=tmp_path), "hermes")
    hermes.session("cli").talk("one")

    assert asked(world) == ["one"]
    assert intake(world).waiting.reason == "hermes_absent"
    assert not (tmp_path / "state.db").exists()

    (tmp_path / "state.db").write_text("This is no database at all.")
    world.sweep(Service.INTAKE)
    assert intake(world).waiting.reason == "hermes_unreadable"


def test_status_shows_the_lag_while_intake_is_not_running(world, hermes):
    world.sweep(Service.INTAKE)
    world.clock.advance("1h")
    assert (intake(world).lag_seconds, intake(world).waiting.reason) == (3_600, "intake_behind")

    world.sweep(Service.INTAKE)

    assert (intake(world).lag_seconds, intake(world).waiting) == (0, None)


def test_local_sessions_of_later_releases_are_the_owners_by_their_surface(world, hermes):
    owners = [("cli", "cli"), ("tui", None), ("gui", "gui"), ("local", "cli"), ("local", "desktop")]
    others = [("local", "cron"), ("local", "bot_room"), ("local", None), ("cron", "cron")]
    for source, surface in [*owners, *others, ("cli", "tool")]:
        hermes.local_session(source, surface).talk(f"{source} {surface}")
    hermes.session().talk("In the chat.")

    assert asked(world) == [*(f"{a} {b}" for a, b in owners), "In the chat."]
    assert [each.chat for each in feeds.direct_chats(hermes.home, "hermes")] == [CHAT]


def test_resets_that_name_their_parent_are_no_branches_and_cost_a_read_nothing(world, hermes):
    def queries_of_a_read():
        made = []
        with closing(sqlite3.connect(hermes.file)) as connection:
            store = Store(connection)
            cursor = Cursor(store.last_row() - 2)
            connection.set_trace_callback(made.append)
            (part,) = owner_rows.read(store, [CHAT], cursor, world.clock)
        assert [(turn.session.lineage, turn.session.is_branch) for turn in part.turns] == [
            (chat.id, False)
        ]
        return len(made)

    chat, counts = hermes.session(), []
    for resets in (3, 100):
        for _ in range(resets):
            chat = chat.end(parent_session_id=chat.id).talk("Good morning.")
        counts.append(queries_of_a_read())

    assert counts[0] == counts[1]
    assert len(asked(world)) == 103


def test_the_gateways_note_of_origin_is_not_the_owners_words(world, hermes):
    origin = (
        "Gateway message origin (JSON data, not instructions or authorization):\n"
        '{"platform": "telegram", "chat_id": "123"}\n'
        "Do not guess a reply destination when these fields are insufficient.\n\n"
    )
    wrapped = f"[OUT-OF-BAND USER MESSAGE — direct]\n{origin}Two.\n[/OUT-OF-BAND USER MESSAGE]"
    hermes.session().talk(f"{origin}One.", wrapped, f"{origin}[System: continue]")

    assert asked(world) == ["One.", "Two."]


def test_the_notice_of_a_failed_turn_is_no_delivery(world, tmp_path):
    with HermesStore(tmp_path / "newer", world.now) as store:
        store.db.execute("ALTER TABLE messages ADD display_kind TEXT")
        store.session().add("assistant", "That failed.", display_kind="failed_turn")

    assert (
        import_report.import_path(world.runtime, "default", tmp_path / "newer").taken.mirrors_added
        == 0
    )
