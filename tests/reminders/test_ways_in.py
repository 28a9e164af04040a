"""Setting, listing, changing and cancelling a reminder, by each way in."""

from datetime import timedelta

import pytest
from typer.testing import CliRunner

from teddy.client import Client, Refused
from teddy.integrations import chat_commands, mcp_server
from teddy_cli.commands import remind
from teddy_cli.main import app
from tests.cli.test_mcp import talking_to
from tests.support.web import browser, client, issue, served, words

HERE = "/profiles/default"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture(autouse=True)
def _a_channel(world):
    world.enable_dreaming(timezone="Europe/Berlin", channel={"kind": "poll"})
    world.talk()


def test_by_the_client_and_the_api(world):
    token = issue(world, "lore", "control").token
    with served(world) as address, Client(address, token) as teddy:
        set = teddy.remind("pay rent", at=world.now + timedelta(hours=1))
        changed = teddy.change_reminder(set.id, when="every weekday at 8")
        assert (changed.repeats, teddy.reminders()) == ("every weekday at 08:00", [changed])
        with pytest.raises(Refused, match="07:00 or 19:00"):
            teddy.remind("tomorrow at 7 run")

        reader = client(world, issue(world, "lore").token)
        assert reader.get(f"/v1{HERE}/agenda").json()["items"][0]["kind"] == "reminder"
        assert reader.delete(f"/v1{HERE}/agenda/r{set.id}").status_code == 403
        assert reader.post(f"/v1{HERE}/reminders", json={"text": "x"}).status_code == 403

        teddy.cancel_reminder(set.id)
        assert teddy.reminders() == []


def test_by_the_command(world, monkeypatch):
    monkeypatch.setattr(remind, "connect", lambda: world.runtime)

    def teddy(line):
        return CliRunner().invoke(app, ["remind", *line.split()], catch_exceptions=False).stdout

    assert "will remind you every weekday at 08:00, next on " in teddy("every weekday at 8 pills")
    assert "at 21:00" in teddy("--change 1 --when 9pm")
    assert "pills" in teddy("")
    assert teddy("--cancel 1") == "Cancelled: pills\n"
    assert teddy("") == "No reminder is set.\n"


def test_in_chat(world):
    def typed(text):
        return chat_commands.answer(world.runtime, "default", text)

    assert typed("remind me tomorrow at 7 to run") == "Do you mean 07:00 or 19:00?"
    assert typed("remind me tomorrow at 7am to run").endswith(": run")
    assert "at 10:00" in typed("move 1 to tomorrow at 10")
    assert typed("remind").startswith("#1 run (on ")
    assert typed("cancel 1") == "Cancelled: run"


def test_over_mcp_with_its_own_flag(world):
    async def conversation(mcp):
        async def ask(tool, **arguments):
            return (await mcp.call_tool(tool, arguments)).structured_content

        set = await ask("set_reminder", text="pay rent", when="tomorrow at 9")
        assert (await ask("change_reminder", id=set["id"], text="pay Bo"))["when"] == set["when"]
        await ask("cancel_reminder", id=set["id"])
        assert await ask("get_reminders") == {"items": []}

    talking_to(mcp_server.build(world.runtime, "default", remind=True), conversation)
    older = mcp_server.build(world.runtime, "default", recall=True, write=True)
    assert "reminder" not in str(
        [t.name for t in talking_to(older, lambda c: c.list_tools()).tools]
    )


def test_on_the_agenda_page_where_a_question_loses_nothing_typed(world):
    pages = browser(world)
    asked = pages.post(f"{HERE}/agenda/reminders", data={"text": "tomorrow at 7 <run>"})
    assert "Do you mean 07:00 or 19:00?" in words(asked)
    assert 'value="tomorrow at 7 &lt;run&gt;"' in asked.text

    set = pages.post(f"{HERE}/agenda/reminders", data={"text": "every day at 7am run"})
    assert "Teddy will remind you every day at 07:00" in words(set)
    changed = pages.post(f"{HERE}/agenda/reminders/1", data={"text": "swim", "when": ""})
    assert "swim Reminder every day at 07:00" in words(changed)
    assert "Cancelled swim" in words(pages.post(f"{HERE}/agenda/r1/drop"))
