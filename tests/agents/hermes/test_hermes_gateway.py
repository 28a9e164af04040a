"""Real Hermes Agent with its gateway and dashboard, connected as its owner would connect it."""

import sqlite3
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import httpx2
import pytest

from tests.support.agent_model import AgentModel
from tests.support.browser import chromium, new_page
from tests.support.cluster import Cluster
from tests.support.hermes import Hermes
from tests.support.irc import GROUP, GUEST, OWNER, Irc
from tests.support.servers import eventually
from tests.support.world import NO_SLOTS

GARDEN = "My tomato seedlings are wilting in the garden bed. How often should I water them?"
CONTEXT = "<teddy-background>"
UNGATED = {"quiet_hours": None, "cooldown": 0, "idle_for": 0, "daily_limit": 100}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """The owner, a guest and a group have all talked to Hermes before Teddy arrives."""
    folder = tmp_path_factory.mktemp("house")
    with (
        AgentModel() as model,
        Irc() as irc,
        Hermes(folder, model, irc) as hermes,
        Cluster(folder, sweep_interval=1) as teddy,
    ):
        hermes.start_gateway()
        irc.ask(GARDEN)
        irc.ask("Private: my salary.", sender=GUEST)
        irc.ask("Private: the surprise party.", group=True)
        hermes.stop()

        teddy.environment |= {"HERMES_HOME": str(hermes.home), "XDG_CONFIG_HOME": str(folder)}
        flags = ["--chat", f"irc:{OWNER}", "--command", hermes.program, "--yes"]
        connected = teddy.teddy("connect", "hermes", *flags).stdout
        teddy.up()
        hermes.start_gateway()
        teddy.put(ambient={"min_interval": 0}, dreaming=UNGATED | {"schedule": NO_SLOTS})
        yield SimpleNamespace(model=model, irc=irc, hermes=hermes, teddy=teddy, connected=connected)
        assert hermes.refused.read_text() == ""


def stored(house, query):
    with closing(sqlite3.connect(house.teddy.home / "teddy.db", timeout=60)) as database:
        return database.execute(query).fetchall()


def sources(house):
    return [text for (text,) in stored(house, "SELECT user_text FROM sources ORDER BY id")]


def tell(house, text):
    """As the owner. Intake reads in order, so afterwards it has seen all that came before."""
    house.irc.ask(text)
    eventually(lambda: text in sources(house), what=f"the source {text!r}")


def dream(house):
    """Runs Dreaming to its end, and returns its category, its lines in the chat and its mirrors."""
    run = house.teddy.post("/runs", {"job": "dreaming"})["run_id"]
    eventually(lambda: house.teddy.get(f"/runs/{run}")["category"] != "pending", 180, "the run")
    text = f"Did the radio come back to life? ({run[-6:]})"
    mirrors = house.hermes.rows("SELECT session_id FROM messages WHERE content = ?", text)
    return house.teddy.get(f"/runs/{run}")["reason"], house.irc.lines().count(text), mirrors


def session_of(house, text):
    return house.hermes.rows("SELECT session_id FROM messages WHERE content = ?", text)[-1]


def test_connecting_shows_a_scene_of_the_history_and_confirms_a_test_message(house):
    assert "location  garden" in house.connected
    assert "delivered (delivered)" in house.connected
    assert sum("test message from Teddy" in line for line in house.irc.lines()) == 1
    assert house.teddy.get("")["timezone"] == "Europe/Berlin"
    assert house.model.packets == []  # Ambient asked no model.


def test_a_conversation_becomes_a_scene_whose_categories_reach_the_next_turn(house):
    tell(house, "Help me knead the dough and bake sourdough bread for dinner.")
    eventually(lambda: not house.teddy.get("/status")["ambient"]["sources_waiting"])
    view = house.teddy.get("/scene")

    house.irc.ask("What next?")

    assert view["scene"]["location"] == "kitchen"
    turn = house.model.turn("What next?")
    for field in ("location", "activity", "focus", "mode", "momentum"):
        assert f"{field}={view['scene'][field]}" in turn
    expiry = datetime.fromisoformat(view["expires_at"]).astimezone(ZoneInfo("Europe/Berlin"))
    assert f"until {expiry:%Y-%m-%d %H:%M}" in turn
    tell(house, "And after that?")
    assert not any(CONTEXT in source for source in sources(house))


def test_a_message_arrives_once_and_is_confirmed_by_its_mirror_also_after_new(house):
    tell(house, "The radio still hums.")
    old = session_of(house, "The radio still hums.")
    assert dream(house) == ("delivered", 1, [old])

    tell(house, "I will try another capacitor.")
    house.irc.ask("/new", "Session reset")
    tell(house, "A fresh start.")
    new = session_of(house, "A fresh start.")
    assert new != old
    assert dream(house) == ("delivered", 1, [new])

    tell(house, "The capacitor did it.")
    house.irc.ask("/new", "Session reset")
    [unused] = house.hermes.rows("SELECT id FROM sessions ORDER BY started_at DESC LIMIT 1")
    eventually(lambda: unused in stored(house, "SELECT key FROM sessions"), what="the session")
    assert unused != new
    assert dream(house) == ("delivered", 1, [unused])  # The owner has not written in it yet.


def test_an_allergy_told_in_one_session_reaches_the_model_in_the_next_once(house):
    tell(house, "I am allergic to shrimp.")
    eventually(lambda: "shrimp" in house.teddy.get("/portrait")["text"], what="the entry")
    house.irc.ask("/new", "Session reset")

    house.irc.ask(first := "Best dish at a cajun place?")
    house.irc.ask(second := "And for dessert?")

    assert "I am allergic to shrimp." in house.model.turn(first)
    assert "shrimp" not in house.model.turn(second)


def test_retry_and_compress_add_no_source(house):
    for part in range(3):
        tell(house, f"Part {part} of a long story." + " And so it went on." * 15)
    before = sources(house)

    house.irc.ask("/retry")
    house.irc.ask("/compress", "Compressed")
    tell(house, "The end.")

    assert house.hermes.rows("SELECT 1 FROM messages WHERE compacted")
    assert sources(house) == [*before, "The end."]


def test_undo_and_branch_add_no_source_and_a_real_repeat_does(house):
    tell(house, "Once more.")
    before = sources(house)

    house.irc.ask("Once more.")
    tell(house, "To be undone.")
    house.irc.ask("/undo", "Undid")
    house.irc.ask("/branch", "Branched")
    tell(house, "On the branch.")

    assert sources(house) == [*before, "Once more.", "To be undone.", "On the branch."]


def test_a_guest_and_a_group_get_no_context_and_reach_neither_sources_nor_outreach(house):
    house.irc.ask("/new", "Session reset")
    tell(house, "Just between us.")
    house.irc.ask("Private: from the guest.", sender=GUEST)
    house.irc.ask("Private: from the owner, in the group.", group=True)
    house.irc.ask("Private: from the guest, in the group.", sender=GUEST, group=True)

    assert dream(house)[:2] == ("delivered", 1)

    assert CONTEXT in house.model.turn("Just between us.")
    private = [turn for turn in house.model.turns if "Private" in turn]
    assert len(private) == 5
    assert not any(CONTEXT in turn for turn in private)
    assert "Private" not in str([sources(house), house.model.briefs])
    assert not any("radio" in line for chat in (GUEST, GROUP) for line in house.irc.lines(chat))


def test_the_commands_answer_the_owner_alone(house):
    ask, refusal = house.irc.ask, "only its owner"

    ask("/teddy pause 3d", refusal, sender=GUEST)
    ask("/teddy scene", refusal, group=True)
    assert house.teddy.get("")["paused_until"] is None

    ask("/teddy scene", "Scene: location ")
    ask("/teddy pause 3d", "Paused until")
    assert house.teddy.get("")["paused_until"] is not None
    ask("/teddy why", "paused")
    ask("/teddy resume", "Resumed")
    assert house.teddy.get("")["paused_until"] is None


def test_a_fact_from_an_earlier_session_reaches_the_prompt_once_and_the_tool_finds_it(house):
    tell(house, "I am allergic to peanuts.")
    eventually(lambda: not house.teddy.get("/status")["memory"]["unread"], what="the reading")
    house.irc.ask("/new", "Session reset")

    tell(house, "Could I eat a sauce with peanuts in it?")
    tell(house, "And a biscuit with peanuts?")
    house.irc.ask("RECALL allergy")
    house.irc.ask("RECALL allergy, for a guest", sender=GUEST)

    assert "I am allergic to peanuts." in house.model.turn("Could I eat a sauce")
    assert "allergic" not in house.model.turn("And a biscuit")
    to_the_owner, to_the_guest = house.model.tool_results
    assert "I am allergic to peanuts." in to_the_owner
    assert "only for its owner" in to_the_guest
    house.irc.ask("/teddy lore peanuts", "I am allergic to peanuts.")


def test_a_turn_in_the_terminal_gets_the_scene_and_becomes_a_source(house):
    assert house.hermes.start("chat", "-Q", "-q", "From the terminal.").wait(240) == 0

    assert CONTEXT in house.model.turn("From the terminal.")
    eventually(lambda: "From the terminal." in sources(house), what="the source")


def test_the_dashboard_tab_shows_the_scene_and_history_behind_hermess_login(house):
    url = house.hermes.start_dashboard()
    for path in ("overview", "history"):
        assert httpx2.get(f"{url}/api/plugins/teddy/{path}", trust_env=False).status_code == 401

    with chromium() as browser:
        page = new_page(browser)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}/teddy")
        page.wait_for_function("document.querySelector('.teddy img')?.naturalWidth > 0")
        page.locator(".teddy summary", has_text="delivered").first.click()
        page.locator(".teddy details[open]", has_text="confirmed in the chat").wait_for()
        assert house.teddy.get("/scene")["scene"]["location"] in page.inner_text(".teddy-scene")


def test_a_reminder_that_was_set_in_chat_arrives_once_after_a_kill_and_a_restart(house):
    house.irc.ask("/teddy remind in 1 minute to feed the cat", "Teddy will remind you")
    house.teddy.kill()
    house.teddy.up()

    def runs():
        return [run["reason"] for run in house.teddy.get("/history?job=reminder")["items"]]

    eventually(lambda: runs() == ["delivered"], 240, "the reminder")
    assert house.irc.lines().count("Reminder: feed the cat") == 1
