"""The plugin in Node.js, called as OpenClaw calls it, against the real API."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from teddy.integrations import openclaw
from teddy.integrations.plugin_token import SCOPES
from tests.support.needs import need
from tests.support.stand_ins import Reply, StandIn
from tests.support.web import issue, served

PLUGIN = Path(openclaw.__file__).with_name("plugin") / "index.js"
HOST = """
const [file, stateDir, who] = [process.argv[1], process.argv[2], JSON.parse(process.argv[3])];
const made = {};
(await import(file)).default.register({
  runtime: { state: { resolveStateDir: () => stateDir } },
  on: (name, hook) => (made[name] = hook),
  registerTool: (factory) => (made.tool = factory),
  registerCommand: (command) => (made.command = command),
});
const ctx = { ...who, messageChannel: who.channel, requesterSenderId: who.senderId };
const told = await made.before_prompt_build({ prompt: "The radio?" }, ctx);
const tool = made.tool({ ...ctx, deliveryContext: { to: `telegram:${who.chatId}` } });
const result = who.quickly ? null : await tool?.execute("1", { query: "radio" });
const stored = result && made.tool_result_persist({ message: result }).message;
const from = `telegram:${who.chatId}`;
const answer = who.quickly ? null : await made.command.handler({ ...ctx, from, args: "lore" });
console.log(JSON.stringify({ told, result, stored, answer }));
"""
OWNER = {
    "agentId": "main",
    "sessionKey": "agent:main:main",
    "trigger": "user",
    "channel": "telegram",
    "senderId": "111",
    "chatId": "111",
    "senderIsOwner": True,
}


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def visit(world, tmp_path):
    node = need(shutil.which("node"), "Node.js")
    world.talk()
    world.sweep()
    (tmp_path / "teddy").mkdir()

    def as_(address=None, wait="60", **who):
        saved = {
            "address": address or teddy,
            "profile": "default",
            "chats": {"telegram:111": ["111"]},
        }
        saved["token"] = issue(world, *SCOPES).token
        (tmp_path / "teddy/main.json").write_text(json.dumps(saved))
        command = [
            node,
            "--input-type=module",
            "-e",
            HOST,
            PLUGIN,
            tmp_path,
            json.dumps(OWNER | who),
        ]
        env = {"TEDDY_PLUGIN_WAIT": wait}
        return json.loads(subprocess.check_output(command, env=env, timeout=120))

    with served(world) as teddy:
        yield as_


def test_the_owner_gets_context_recall_and_commands_and_the_history_keeps_none(visit):
    got = visit()

    assert {part for part in got if "old radio" in str(got[part])} == {"told", "result", "answer"}
    assert "not kept" in got["stored"]["content"][0]["text"]


@pytest.mark.parametrize(
    "who",
    [
        {"senderId": "222", "chatId": "222", "senderIsOwner": False},
        {"senderId": "333", "chatId": "333"},
        {"chatId": "-100500"},
        {"sessionKey": "agent:main:telegram:group:-100500"},
        {"sessionKey": "agent:main:subagent:1", "senderId": None},
        {"agentId": "work"},
    ],
)
def test_nobody_else_and_no_other_place_gets_anything(visit, who):
    assert "radio" not in str(visit(**who))


def test_a_turn_that_the_owner_did_not_type_gets_no_context(visit):
    assert "told" not in visit(trigger="heartbeat", quickly=True)
    assert "told" not in visit(inputProvenance={"kind": "inter_session"}, quickly=True)


def test_a_turn_does_not_wait_for_a_teddy_that_hangs_or_is_gone(visit):
    with StandIn() as other:
        other.respond = lambda _: other.closing.wait() and Reply()
        address = f"http://127.0.0.1:{other.port}"
        assert "told" not in visit(address, wait="", quickly=True)
    assert "told" not in visit(address, quickly=True)
