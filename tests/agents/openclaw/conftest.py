import json
import sys

import pytest

from teddy.contracts.feeds import Feed
from teddy.operations import feeds
from tests.support.openclaw_store import CHAT, OpenClawStore

# Notes each call, does to the state folder what the real one does, and prints `reply`.
_PROGRAM = """\
#!{python} -S
import json, os, pathlib, shutil, sys
here, state = pathlib.Path(sys.argv[0]).parent, pathlib.Path(os.environ["OPENCLAW_STATE_DIR"])
with (here / "calls").open("a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
match sys.argv[1:]:
    case ["plugins", "install", source, *_]:
        shutil.copytree(source, state / "extensions/teddy", dirs_exist_ok=True)
    case ["plugins", "uninstall", *_]:
        shutil.rmtree(state / "extensions/teddy")
    case ["config", "set", _, entry]:
        plugins = {{"entries": {{"teddy": json.loads(entry)}}}}
        (state / "openclaw.json").write_text(json.dumps({{"plugins": plugins}}))
print((here / "reply").read_text())
"""


class Program:
    def __init__(self, folder):
        folder.mkdir()
        self.path = folder / "openclaw"
        self.path.write_text(_PROGRAM.format(python=sys.executable))
        self.path.chmod(0o755)
        (folder / "calls").touch()
        self.reply({"status": "sent"})

    def reply(self, value):
        self.path.with_name("reply").write_text(json.dumps(value, indent=2))

    @property
    def calls(self):
        return list(map(json.loads, self.path.with_name("calls").read_text().splitlines()))


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path / "bin")


@pytest.fixture
def claw(world, tmp_path):
    with OpenClawStore(tmp_path / "openclaw", world.now) as store:
        feeds.follow(world.runtime, "default", Feed(home=store.home, chats=[CHAT]), "openclaw")
        yield store
