"""A chat endpoint that costs next to nothing, in a process of its own.

`GET /calls` lists when each call began and ended, which is how busy slots are judged.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx2

from teddy.models.chat import Chat
from tests.support.servers import eventually, free_port
from tests.support.stand_ins import proposal, silence


@dataclass(frozen=True)
class Model:
    url: str
    lore: bool

    def answer(self, chat: Chat) -> str:
        """What the endpoint would say, without asking it."""
        return _answer(chat.data, self.lore)

    def calls(self) -> list[tuple[float, float | None]]:
        return httpx2.get(f"{self.url}/calls", trust_env=False).json()


@contextmanager
def model(seconds: float = 0, hanging_call: int = -1, *, lore: bool = True) -> Iterator[Model]:
    """Each call takes `seconds`, but for the one with that number, which never ends."""
    port = free_port()
    arguments = map(str, (port, seconds, hanging_call, int(lore)))
    with subprocess.Popen([sys.executable, "-m", __name__, *arguments]) as process:
        try:
            served = Model(f"http://127.0.0.1:{port}/v1", lore)
            eventually(lambda: not served.calls(), tolerating=httpx2.TransportError)
            yield served
        finally:
            process.kill()


def _answer(question: str, lore: bool) -> str:
    data = json.loads(question)
    if "run_id" in data:
        return json.dumps(silence(data))
    return json.dumps(proposal(data) if lore else proposal(data, lore=[]))


async def _serve(port: int, seconds: float, hanging_call: int, lore: bool) -> None:
    calls: list[list[float | None]] = []

    async def answer(request: bytes) -> bytes:
        calls.append(call := [time.time(), None])
        if "messages" not in (asked := json.loads(request)):  # It serves as a webhook too.
            return b"{}"
        question = asked["messages"][-1]["content"]
        await asyncio.sleep(3_600 if len(calls) == hanging_call else seconds)
        call[1] = time.time()
        usage = {"prompt_tokens": 900, "completion_tokens": 100}
        choice = {"message": {"content": _answer(question, lore)}}
        return json.dumps({"choices": [choice], "usage": usage}).encode()

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                length = head.partition(b"content-length:")[2].partition(b"\r")[0]
                request = await reader.readexactly(int(length or 0))
                body = await answer(request) if request else json.dumps(calls).encode()
                writer.write(
                    b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"
                    b"content-length: %d\r\n\r\n%b" % (len(body), body)
                )
        writer.close()

    await (await asyncio.start_server(converse, "127.0.0.1", port, backlog=1_024)).serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), sys.argv[4] == "1"))
