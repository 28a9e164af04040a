"""Real HTTP servers on loopback that play the model and the agent's webhook."""

import base64
import json
import random
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.servers import free_port

SCENE = {
    "location": "workshop",
    "activity": "fixing",
    "focus": "technology",
    "mode": "calm",
    "momentum": "blocked",
    "metrics": {"energy": 3, "depth": 2, "variety": 1},
}
SECRET = "whsec_" + base64.b64encode(b"a key that only the tests use").decode()


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    method: str

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    body: bytes | Iterable[bytes] = b"{}"
    """An iterable is sent piece by piece."""
    headers: dict = field(default_factory=dict)


HANG_UP = Reply(status=0)


class StandIn:
    """Records each POST and answers with `respond(request)`, which a test may replace."""

    takes_get = False

    def __init__(self):
        self.port = free_port()
        self.requests = []
        self.closing = threading.Event()
        """Wait on this to hang for as long as the test lasts."""
        self._server = None

    def respond(self, request):
        return Reply()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.stop()

    def start(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"] or 0))
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(self.path, headers, body, self.command)
                stand_in.requests.append(request)
                if (reply := stand_in.respond(request)) is not HANG_UP:
                    with suppress(ConnectionError):
                        self._send(reply)

            if stand_in.takes_get:
                do_GET = do_POST  # noqa: N815

            def _send(self, reply):
                self.send_response(reply.status)
                for name, value in {"content-type": "application/json", **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                    self.wfile.write(piece)

            def log_message(self, *_):
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 256

        self._server = Listener(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        """From now on connections are refused."""
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None


class Receiver(StandIn):
    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/hook"

    @property
    def channel(self):
        return {"kind": "webhook", "url": self.url, "secret": SECRET}

    @property
    def letters(self):
        return [request.json for request in self.requests]


class Model(StandIn):
    """`propose`, `read` and `dream` give a dict, raw text or a `Reply`; replace them."""

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def packets(self):
        return [data for data in map(_data, self.requests) if "execution_id" in data]

    @property
    def briefs(self):
        return [data for data in map(_data, self.requests) if "run_id" in data]

    @property
    def readings(self):
        return [data for data in map(_data, self.requests) if "reading_id" in data]

    def read(self, reading):
        return notes(reading)

    def propose(self, packet):
        return proposal(packet)

    def dream(self, brief):
        return draft(brief)

    def respond(self, request):
        data = _data(request)
        if not data:
            return completion("OK")
        answers = {"execution_id": self.propose, "reading_id": self.read, "run_id": self.dream}
        answer = next(answers[key] for key in answers if key in data)(data)
        if isinstance(answer, Reply):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))


def proposal(packet, /, **changes):
    ids = [source["id"] for source in packet["sources"]]
    lore = [{"text": "Is mending an old radio.", "source_ids": ids[-1:]}]
    answer = {"execution_id": packet["execution_id"], "source_ids": ids, "scene": SCENE}
    return answer | {"lore": lore} | changes


def notes(reading, /, *texts, **changes):
    """Each cites the newest source."""
    cited = {"source_ids": [reading["sources"][-1]["id"]], "replaces": []} | changes
    return {"reading_id": reading["reading_id"], "notes": [{"text": t, **cited} for t in texts]}


def scene_of(run_id):
    """A scene that tells which run's answer it came from, and that is no fallback."""
    metrics = {name: random.Random(name + run_id).randrange(6) for name in SCENE["metrics"]}
    return SCENE | {"metrics": metrics}


def draft(brief, /, **changes):
    """A valid message, different for each run."""
    return {
        "run_id": brief["run_id"],
        "decision": "send",
        "message": f"Did the radio come back to life? ({brief['run_id'][-6:]})",
        "source_ids": [brief["sources"][-1]["id"]],
        "revisit_at": None,
    } | changes


def silence(brief, /, **changes):
    return draft(brief, **{"decision": "silent", "message": "", "source_ids": []} | changes)


def completion(content, **message):
    choice = {
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": "stop",
    }
    return Reply(body=json.dumps({"choices": [choice]}).encode())


def _data(request):
    """The contract's JSON, or nothing for a probe."""
    content = request.json.get("messages", [{"content": ""}])[-1]["content"]
    return json.loads(content) if content.startswith("{") else {}
