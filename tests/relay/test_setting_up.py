"""Models and chat apps in the browser, the service, and MCP over HTTP."""

import asyncio
import plistlib
import re
from types import SimpleNamespace

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from teddy.errors import TeddyError
from teddy.runs import saved_endpoints
from teddy.settings import load_settings
from teddy_cli.service import launchd
from tests.support import outreach
from tests.support.chat_provider import Provider
from tests.support.servers import eventually
from tests.support.stand_ins import Reply
from tests.support.web import bearer, browser, client, issue, served, words
from tests.support.world import NO_SLOTS

KEY = "a-key-that-is-never-shown"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def test_an_admin_sets_the_upstream_sees_why_it_fails_and_connects_an_app(world):
    world.restart(model_url=None)
    pages = browser(world)
    assert "First set the model's server" in words(pages.get("/profiles/default/app"))
    with Provider() as provider:
        provider.respond = lambda _: Reply(401)
        refused = pages.post("/models/chat", data={"url": provider.url, "key": KEY})
        assert "It refuses the key. It answered 401." in words(refused)
        del provider.respond
        saved = pages.post("/models/chat", data={"url": provider.url})
        assert "It answers, and takes the key." in words(saved)
        assert provider.requests[-1].headers["authorization"] == f"Bearer {KEY}"
        assert KEY not in refused.text + saved.text

        made = pages.post("/profiles/default/app")
        address, key = re.findall(r'value="([^"]+)" readonly', made.text)
        assert client(world, key).get(f"{address}/models").json()["data"][0]["id"] == "mock"

        pages.post("/models/chat", data={"url": f"{provider.url}/other"})
        assert provider.requests[-1].headers["authorization"] == "Bearer none"
    assert "Give an address such as" in words(pages.post("/models/chat", data={"url": "ollama"}))
    assert browser(world, issue(world, "status", "control").token).get("/models").status_code == 403


def test_the_environment_wins_and_the_page_says_so(world, monkeypatch):
    pages = browser(world)
    pages.post("/models/model", data={"url": "http://127.0.0.1:9/v1"})
    monkeypatch.setenv("TEDDY_MODEL_URL", world.model.url)
    world.restart()
    with world.db.read() as tx:
        saved_endpoints.take_up(world.runtime, tx)

    assert str(world.runtime.settings.model_url) == world.model.url
    assert "The environment sets TEDDY_MODEL_URL, and it wins" in words(
        browser(world).get("/models")
    )


def test_running_workers_take_up_a_model_that_is_saved_in_the_browser(embedded, model):
    embedded.up()
    embedded.put(
        timezone="UTC",
        dreaming={"rehearse": True, "idle_for": 0, "quiet_hours": None, "schedule": NO_SLOTS},
    )
    embedded.talk()
    embedded.api.post("/models/model", data={"url": model.url, "model": "big"}).raise_for_status()

    embedded.post("/runs", {"job": "dreaming"})

    eventually(
        lambda: any(b'"big"' in each.body and b"run_id" in each.body for each in model.requests)
    )
    assert not any(b"execution_id" in each.body for each in model.requests)


def test_a_providers_own_headers_and_fields_are_sent(world):
    world.restart(
        model_headers={"anthropic-workspace-id": "w1"}, model_body={"reasoning_effort": "low"}
    )
    outreach.with_news(world)
    world.dream()

    sent = world.model.requests[-1]
    assert (sent.headers["anthropic-workspace-id"], sent.json["reasoning_effort"]) == ("w1", "low")


def test_headers_that_are_no_json_are_named_and_not_shown(monkeypatch, tmp_path):
    monkeypatch.setenv("TEDDY_HOME", str(tmp_path))
    monkeypatch.setenv("TEDDY_MODEL_HEADERS", f"x-key: {KEY}")
    with pytest.raises(TeddyError, match=r"^TEDDY_MODEL_HEADERS: expected JSON, such as \S+ \S+$"):
        load_settings()


def test_mcp_over_http_offers_the_tools_that_the_tokens_scopes_allow(world):
    async def tools(url, *scopes):
        headers = bearer(issue(world, *scopes).token)
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as mcp,
        ):
            if "control" in scopes:
                await mcp.call_tool("remember", {"text": "I keep bees."})
                assert (
                    "bees" in (await mcp.call_tool("get_portrait", {})).structured_content["text"]
                )
            return {tool.name for tool in (await mcp.list_tools()).tools}

    with served(world) as address:
        assert asyncio.run(tools(f"{address}/mcp", "scene")) == {"get_scene"}
        assert asyncio.run(tools(f"{address}/mcp", "chat")) == set()
        offered = asyncio.run(tools(f"{address}/v1/profiles/default/mcp", "lore", "control"))
    assert {"remember", "set_reminder"} <= offered
    assert not {"recall", "get_context", "get_status"} & offered
    world.configure("other")
    assert client(world, None).post("/mcp").status_code == 401
    assert (
        client(world, issue(world, "lore").token).post("/v1/profiles/other/mcp").status_code == 403
    )


def test_the_launchd_agent_runs_this_home_and_leaves_anothers_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(launchd, "_launchctl", lambda *_: None)
    own, other = (SimpleNamespace(home=tmp_path / name) for name in ("R&D", "other"))
    for change in launchd.installing(own, ""):
        change.make()

    (file,) = tmp_path.glob("Library/LaunchAgents/*.plist")
    assert plistlib.loads(file.read_bytes())["EnvironmentVariables"]["TEDDY_HOME"] == str(own.home)
    assert list(launchd.installing(own, "")) == list(launchd.removing(other)) == []
    with pytest.raises(TeddyError, match="another home's"):
        list(launchd.installing(other, ""))
    next(launchd.removing(own)).make()
    assert not file.exists()
