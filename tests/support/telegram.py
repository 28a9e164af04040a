"""As much of Telegram's Bot API as a bot needs in order to chat."""

import itertools
import json
import time
from urllib.parse import parse_qsl

from tests.support.servers import eventually
from tests.support.stand_ins import Reply, StandIn

OWNER, GUEST, GROUP = 111, 222, -100500
TOKEN = "999:test"
_BOT = {"id": 999, "is_bot": True, "first_name": "Agent", "username": "agent_bot"}


class Telegram(StandIn):
    takes_get = True

    def __init__(self):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.polled = False
        self._updates, self._sent, self._ids = [], [], itertools.count(100)

    def sent(self, chat=OWNER):
        return [text for to, text in self._sent if to == chat]

    def write(self, text, sender=OWNER, chat=None):
        person = {"id": sender, "is_bot": False, "first_name": f"Person {sender}"}
        message = self._message(chat or sender, text) | {"from": person}
        if text.startswith("/"):
            command = {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
            message["entities"] = [command]
        self._updates.append({"update_id": next(self._ids), "message": message})

    def ask(self, text, sender=OWNER, chat=None):
        """Gives the first message that comes back."""
        known = len(self.sent(chat or sender))
        self.write(text, sender, chat)
        return eventually(lambda: self.sent(chat or sender)[known:], 180, f"a reply to {text!r}")[0]

    def respond(self, request):
        is_json = "json" in request.headers.get("content-type", "")
        given = request.json if is_json else dict(parse_qsl(request.body.decode()))
        match request.path.rpartition("/")[2]:
            case "getMe":
                result = _BOT
            case "getUpdates":
                self.polled = True
                self.closing.wait(0.2)
                offset = int(given.get("offset", 0))
                result = [each for each in self._updates if each["update_id"] >= offset]
            case "sendMessage":
                self._sent.append((int(given["chat_id"]), given["text"]))
                result = self._message(*self._sent[-1]) | {"from": _BOT}
            case _:
                result = True
        return Reply(body=json.dumps({"ok": True, "result": result}).encode())

    def _message(self, chat, text):
        where = {"id": chat, "type": "private" if chat > 0 else "supergroup"}
        return {
            "message_id": next(self._ids),
            "date": int(time.time()),
            "chat": where,
            "text": text,
        }
