"""`teddy mcp` as another agent meets it: the official client, over standard input and output."""

import asyncio
import json
from datetime import date

import pytest
from mcp import Client, StdioServerParameters

from teddy.integrations import mcp_server
from teddy.operations import profiles
from tests.support.cluster import BIN
from tests.support.stand_ins import SCENE


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def talking_to(server, conversation):
    async def converse():
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(converse())


def call(world, tool, profile="default", **arguments):
    server = mcp_server.build(world.runtime, profile)
    return talking_to(server, lambda client: client.call_tool(tool, arguments))


def test_the_official_client_reads_the_scene_the_field_book_and_status(world, database_url):
    world.talk()
    world.sweep()
    variables = {"TEDDY_HOME": str(world.runtime.settings.home), "TEDDY_DATABASE_URL": database_url}
    server = StdioServerParameters(command=str(BIN / "teddy"), args=["mcp"], env=variables)

    async def conversation(client):
        async def ask(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        async def read(name):
            return json.loads((await client.read_resource(f"teddy://{name}")).contents[0].text)

        tools = (await client.list_tools()).tools
        assert [tool.annotations.read_only_hint for tool in tools] == [True] * 6
        assert (await ask("get_scene"))["scene"] == SCENE == (await read("scene"))["scene"]
        for book in (await ask("get_field_book"), await read("field-book")):
            assert [entry["text"] for entry in book["items"]] == ["Is mending an old radio."]
        for drawn in (await ask("get_portrait"), await read("portrait")):
            assert "Is mending an old radio." in drawn["text"]
        for status in (await ask("get_status"), await read("status")):
            assert status["scene"]["state"] == "fresh"
        (run,) = (await ask("get_history"))["items"]
        assert (await ask("explain_run", run_id=run["run_id"]))["run"]["category"] == "published"

    talking_to(server, conversation)


def test_a_stale_scene_has_no_categories(world):
    world.talk()
    world.sweep()
    world.clock.advance("8h")

    view = call(world, "get_scene").structured_content

    assert (view["state"], view["scene"]) == ("stale", None)


def test_it_reaches_its_own_profile_alone(world):
    world.talk()
    world.sweep()
    profiles.put(world.runtime, "other", {})
    (run,) = world.items("ambient")

    assert call(world, "get_field_book", "other").structured_content["items"] == []
    refusal = call(world, "explain_run", "other", run_id=run.run_id)
    assert refusal.is_error
    assert "there is no run" in refusal.content[0].text


@pytest.mark.parametrize(
    ("arguments", "cause"), [({"limit": 0}, "limit"), ({"cursor": "yesterday"}, "cursor")]
)
def test_a_bad_argument_is_named(world, arguments, cause):
    refusal = call(world, "get_history", **arguments)

    assert refusal.is_error
    assert cause in refusal.content[0].text


def test_recall_and_writing_each_need_their_flag(world):
    def tools(**flags):
        server = mcp_server.build(world.runtime, "default", **flags)
        return {tool.name for tool in talking_to(server, lambda client: client.list_tools()).tools}

    assert tools(recall=True) - tools() == {"recall", "get_context", "get_agenda"}
    assert tools(write=True) - tools() == {"remember", "correct"}


def test_an_agent_remembers_corrects_and_recalls(world):
    async def conversation(client):
        async def ask(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        entry = await ask("remember", text="My viva is tomorrow")
        await ask("correct", entry_id=entry["id"], text="My driving test is tomorrow")
        for answer in (await ask("recall", query="driving"), await ask("get_agenda")):
            assert "My driving test is tomorrow" in str(answer)
        told = await ask("get_context", message="Hello")
        assert f"My driving test is [{date.fromisoformat(entry['on']):%a %F}]" in told["context"]
        refusal = await client.call_tool("remember", {"text": "long " * 100})
        assert "at most 280 characters" in refusal.content[0].text

    talking_to(mcp_server.build(world.runtime, "default", recall=True, write=True), conversation)
