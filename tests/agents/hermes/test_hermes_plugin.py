"""The plugin as it is installed, called as Hermes calls it, against a stand-in for Teddy."""

import ast
import asyncio
import contextvars
import importlib.util
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from teddy.contracts.feeds import Feed, Trouble
from teddy.contracts.memory import EntryChanges
from teddy.integrations.hermes import AGENT
from teddy.integrations.hermes import plugin as hermes_plugin
from teddy.integrations.plugin_token import SCOPES
from teddy.operations import control, feeds, field_book
from tests.support.hermes_store import HermesStore
from tests.support.stand_ins import Reply, StandIn
from tests.support.web import client, issue

SOURCE = Path(hermes_plugin.__file__).parent
OWNER = {"chat_id": "123", "user_id": "123", "chat_type": "dm", "profile": None}
OWNER["platform"] = SimpleNamespace(value="telegram")


class Web(StandIn):
    takes_get = True


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def web(world):
    """The real API on the world's clock, behind a socket whose answers a test may replace."""
    api = client(world, token=None)

    def relay(request):
        reply = api.request(
            request.method, request.path, content=request.body, headers=request.headers
        )
        return Reply(reply.status_code, reply.content)

    with Web() as server:
        server.respond = relay
        yield server


@pytest.fixture
def plugin(world, web, tmp_path, monkeypatch):
    monkeypatch.setenv("TEDDY_PLUGIN_WAIT", "60")
    folder = shutil.copytree(SOURCE, tmp_path / "hermes" / "plugins" / "teddy")
    saved = {
        "address": f"http://127.0.0.1:{web.port}",
        "profile": "default",
        "token": issue(world, *SCOPES).token,
        "chats": ["telegram:123"],
    }
    (folder / "connection.json").write_text(json.dumps(saved))
    spec = importlib.util.spec_from_file_location(tmp_path.name, folder / "__init__.py")
    monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    world.talk()
    world.sweep()
    return module


def in_gateway(plugin, action, /, **source):
    def handle():
        sender = SimpleNamespace(**OWNER | source)
        plugin.owner.note_sender(event=SimpleNamespace(source=sender))
        return action()

    return contextvars.Context().run(handle)


def turn(plugin, platform="telegram", history=(), **source):
    user = (OWNER | source)["user_id"]
    told = {"sender_id": user, "session_id": "s", "conversation_history": history}
    return in_gateway(plugin, lambda: plugin.turns.context(platform=platform, **told), **source)


def command(plugin, typed):
    return in_gateway(plugin, lambda: asyncio.run(plugin.command(typed)))


def test_it_imports_the_standard_library_alone_but_for_the_router_that_hermes_asks_for():
    foreign = {
        (file.name, name.partition(".")[0])
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
        if name.partition(".")[0] not in sys.stdlib_module_names
    }
    assert foreign == {("api.py", "fastapi")}


def test_the_owner_gets_the_categories_until_the_scene_is_stale(plugin, world):
    assert "location=workshop" in turn(plugin)["context"]
    assert "location workshop" in command(plugin, "")

    world.clock.advance("8h")

    told = turn(plugin)["context"]
    assert "Is mending an old radio." in told
    assert "Scene" not in told
    assert "location=" not in told
    assert "stale" in command(plugin, "scene")


def test_nobody_elses_turn_even_asks_teddy(plugin, web, monkeypatch):
    assert turn(plugin, chat_id="456", user_id="456") is None
    assert turn(plugin, chat_type="group") is None
    assert turn(plugin, profile="work") is None
    for platform in ("cron", "subagent", "api_server"):
        assert turn(plugin, platform) is None
        assert plugin.turns.context(platform=platform) is None
    monkeypatch.setenv("_HERMES_GATEWAY", "1")
    assert plugin.turns.context(platform="cli") is None
    assert "only its owner" in asyncio.run(plugin.command("pause"))
    assert web.requests == []


def test_a_turn_gets_nothing_and_a_command_the_cause_when_teddy_is_not_there(plugin, web):
    for reply, cause in [
        (Reply(401), "token"),
        (Reply(503), "HTTP 503"),
        (Reply(body=b"<html>"), "Something else"),
    ]:
        web.respond = lambda _, reply=reply: reply
        assert turn(plugin) is None
        assert cause in command(plugin, "scene")
    web.stop()
    assert turn(plugin) is None
    assert "`teddy up`" in command(plugin, "why")


def test_a_turn_does_not_wait_for_an_answer_that_never_ends(plugin, web, monkeypatch):
    def trickle():
        while not web.closing.wait(0.01):
            yield b" "

    monkeypatch.delenv("TEDDY_PLUGIN_WAIT")
    web.respond = lambda _: Reply(body=trickle())

    assert turn(plugin) is None


def test_why_tells_the_last_run_and_what_holds_now(plugin, world):
    world.enable_dreaming(timezone="Asia/Tokyo", quiet_hours=None)
    assert world.dream().reason == "user_active"
    assert command(plugin, "Pause 3 days").startswith("Paused until ")

    last, *now = command(plugin, "why").splitlines()

    assert last.startswith(f"Last time ({world.now:%a %d %b} 21:00 JST): suppressed.")
    assert "paused" in now[0]


def test_why_tells_that_hermess_store_cannot_be_read(plugin, world, tmp_path):
    feeds.follow(world.runtime, "default", Feed(home=tmp_path), "hermes")
    world.sweep()

    assert AGENT.explain(Trouble.ABSENT).meaning in command(plugin, "why")


def test_pause_and_resume_say_what_holds(plugin, world):
    assert "such as 30m" in command(plugin, "pause a while")
    assert "/teddy pause 3d" in command(plugin, "help")
    assert "further notice" in command(plugin, "pause")
    assert command(plugin, "resume") == "Resumed."
    control.pause(world.runtime, None)
    assert "All profiles stay paused" in command(plugin, "resume")


def test_what_the_history_still_holds_is_not_told_again(plugin, world):
    command(plugin, "remember I can't take ibuprofen")
    field_book.change(world.runtime, "default", 2, EntryChanges(pinned=True))
    history = []

    def told():
        context = (turn(plugin, history=history) or {}).get("context", "")
        history.append({"role": "user", "content": "Hi", "api_content": f"Hi\n\n{context}"})
        return [word for word in ("ibuprofen", "location=") if word in context]

    assert told() == ["ibuprofen", "location="]
    world.clock.advance("10m")
    world.talk()
    world.sweep()  # A new scene, with the same categories.
    assert told() == told() == []

    world.clock.advance("9h")
    world.talk()
    world.sweep()
    assert told() == ["location="]
    history.clear()
    assert told() == ["ibuprofen", "location="]


def test_the_tool_recalls_only_in_a_session_whose_turn_is_the_owners(plugin):
    def recalled():
        return json.loads(plugin.turns.recall({"query": "radio"}, session_id="s"))

    assert "only for its owner" in recalled()["error"]
    turn(plugin)
    assert "Is mending an old radio." in recalled()["result"]
    turn(plugin, user_id="456", chat_id="456")
    assert "only for its owner" in recalled()["error"]


@pytest.mark.parametrize(
    ("source", "surface", "is_the_owner"),
    [
        ("gui", "gui", True),
        ("local", "tui", True),
        ("local", "bot_room", False),
        ("cron", None, False),
    ],
)
def test_a_local_session_in_the_gateway_is_judged_by_its_surface(
    plugin, tmp_path, source, surface, is_the_owner
):
    with HermesStore(tmp_path / "hermes") as store:
        chat = store.local_session(source, surface).chat.partition(":")[2]
    local = {"platform": SimpleNamespace(value="local"), "chat_id": chat}

    told = in_gateway(plugin, lambda: plugin.turns.context(platform="local"), **local)
    answered = in_gateway(plugin, lambda: asyncio.run(plugin.command("scene")), **local)

    assert (told is not None, answered.startswith("Scene: ")) == (is_the_owner, is_the_owner)


@pytest.mark.parametrize(("surface", "answer"), [("desktop", "Paused"), ("cron", "only its owner")])
def test_a_command_that_skips_the_hook_is_judged_by_its_bound_session(
    plugin, monkeypatch, surface, answer
):
    with HermesStore(plugin.owner.home_of(None)) as store:
        bound = {
            "HERMES_SESSION_CHAT_ID": store.local_session("local", surface).chat.removeprefix(
                "local:"
            ),
            "HERMES_SESSION_PLATFORM": "local",
        }
    monkeypatch.setitem(
        sys.modules, "gateway.session_context", SimpleNamespace(get_session_env=bound.get)
    )
    monkeypatch.setenv("_HERMES_GATEWAY", "1")

    assert answer in asyncio.run(plugin.command("pause"))
