"""A terminal bot with a background life. It needs nothing but Python.

It gives Teddy each finished exchange, takes Teddy's messages at a webhook, and posts their
mirrors. `examples/README.md` says how to run it.
"""

import base64
import hmac
import json
import os
import sys
import threading
import time
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.request import Request, urlopen

PROFILE_URL = os.environ.get("BOT_PROFILE_URL", "http://127.0.0.1:8330/v1/profiles/default")
PORT = int(os.environ.get("BOT_PORT", "8331"))
TOKEN = os.environ["BOT_TOKEN"]
KEY = base64.b64decode(os.environ["BOT_SECRET"].removeprefix("whsec_"))
SESSION = str(uuid.uuid4())


def teddy(path: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(PROFILE_URL + path, data, headers), timeout=10) as reply:
        return json.load(reply)


def record(role: str, text: str) -> None:
    said = {"id": str(uuid.uuid4()), "session": SESSION, "route": "terminal", "role": role}
    teddy("/messages", {"messages": [said | {"text": text, "at": datetime.now(UTC).isoformat()}]})


def answer(text: str) -> str:
    """Your model goes here. The scene is None unless it is fresh."""
    scene = teddy("/scene")["scene"]
    return f"Noted. I am in the {scene['location']}." if scene else "Noted."


class Webhook(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), 65_536))
        if not self.is_from_teddy(body):
            return self.send_error(401)
        letter = json.loads(body)
        if letter["session"] != SESSION:
            return self.send_error(410)  # A 4xx tells Teddy that nobody saw it.
        print(f"teddy: {letter['text']}", flush=True)
        record("delivery", letter["text"])  # The mirror: only now does it count as delivered.
        self.send_response(204)
        self.end_headers()

    def is_from_teddy(self, body: bytes) -> bool:
        id, sent_at, signatures = (
            self.headers.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
        )
        digest = hmac.digest(KEY, f"{id}.{sent_at}.".encode() + body, "sha256")
        expected = b"v1," + base64.b64encode(digest)
        signed = any(hmac.compare_digest(each, expected) for each in signatures.encode().split())
        return signed and abs(time.time() - int(sent_at)) < 300

    def log_message(self, *_: object) -> None:
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", PORT), Webhook)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for line in filter(None, map(str.strip, sys.stdin)):
        record("user", line)
        reply = answer(line)
        record("assistant", reply)
        print(f"bot: {reply}", flush=True)
