"""An agent from outside Teddy. Its store is one file, with a message on each line."""

import asyncio
import json
from contextlib import contextmanager
from typing import Literal

from teddy.agents.agent import Connectable
from teddy.agents.changes import Change
from teddy.agents.home import Home
from teddy.agents.store import Part, StoreUnavailable
from teddy.contracts.channels import AgentChannel
from teddy.contracts.feeds import DirectChat, Trouble
from teddy.contracts.messages import Message
from teddy.contracts.outbox import Attempt
from teddy.operations import messages

CHAT = "toychat:me"


def write(home, role, text, at):
    home.mkdir(exist_ok=True)
    with (home / "said.toy").open("a") as file:
        print(json.dumps({"role": role, "text": text, "at": at.isoformat()}), file=file)


class ToyStore:
    def __init__(self, lines):
        self.said = [
            Message(id=str(number), session="toy", route=CHAT, **json.loads(line))
            for number, line in enumerate(lines)
        ]

    def direct_chats(self):
        return [DirectChat(chat=CHAT, name=None, sessions=1, last_active_at=self.said[-1].at)]

    def size(self):
        return len(self.said)

    def has_backlog(self, cursor):
        return False

    def parts(self, chats, since, cursor, clock):
        new = [each for each in self.said[int(cursor or 0) :] if each.at > since and CHAT in chats]
        yield Part(messages.of(new), str(self.size()), is_last=True)


class ToyChannel(AgentChannel):
    kind: Literal["toy"]


class ToyHome(Home):
    @property
    def exists(self):
        return self.path.is_dir()

    @property
    def plugin(self):
        return self.path / "plugin"

    def connected_profile(self):
        return self.plugin.read_text() if self.plugin.exists() else None

    def installing(self, runtime, profile, chats):
        if not self.plugin.exists():
            yield Change("install the toy's plugin", lambda: self.plugin.write_text(profile))

    def removing(self, runtime, profile):
        if self.plugin.exists():
            yield Change("delete the toy's plugin", self.plugin.unlink)


class Toy(Connectable):
    name, title, product = "toy", "Toy", "Toy Agent"
    first_command, restart_command = "toy init", "toy restart"
    usual_home, why_unreachable = "nowhere", "it is a toy"

    def store_in(self, home):
        return home / "said.toy"

    def recognise(self, path):
        return self.store_in(path) if self.store_in(path).is_file() else None

    @contextmanager
    def open(self, store):
        if not store.exists():
            raise StoreUnavailable(f"{store}: the toy has said nothing", Trouble.ABSENT)
        yield ToyStore(store.read_text().splitlines())

    def channel(self):
        return ToyChannel

    async def send(self, channel, letter, timeout):
        (channel.home / "sent").write_text(f"{letter.origin.route} {letter.text}")
        if (channel.home / "stuck").exists():
            await asyncio.Event().wait()
        return Attempt.ACCEPTED

    def homes(self, given):
        return {"default": ToyHome(given)}


AGENT = Toy()
