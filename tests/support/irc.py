"""A chat server on loopback. IRC is the least that has both direct chats and groups."""

import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.support.servers import eventually

# `hermes send` takes a name on IRC for the home channel, and a number for what it is.
AGENT, OWNER, GUEST, GROUP = "agent", "1001", "1002", "#family"


class Irc(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port = self.server_address[1]
        self.gateway = None
        self._received = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def lines(self, chat=OWNER):
        """All that the agent has written in a chat."""
        return [text for to, text in self._received if to == chat]

    def ask(self, text, expecting="Answer", *, sender=OWNER, group=False):
        """Writes to the agent, and returns the first line of reply with the expected words."""
        chat = GROUP if group else sender
        seen = len(self.lines(chat))
        addressed = f"{GROUP} :{AGENT}: {text}" if group else f"{AGENT} :{text}"
        self.gateway.send(f":{sender}!{sender}@localhost PRIVMSG {addressed}")
        return eventually(
            lambda: next((line for line in self.lines(chat)[seen:] if expecting in line), None),
            what=f"{expecting!r} in reply to {text!r}",
        )


class _Connection(StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            for line in self.rfile:
                match line.decode().rstrip("\r\n").split(" ", 2):
                    case ["NICK", nick]:
                        self.send(f":localhost 001 {nick} :Welcome")
                    case ["JOIN", _]:
                        self.server.gateway = self
                    case ["PRIVMSG", to, text]:
                        self.server._received.append((to, text.removeprefix(":")))
                    case ["QUIT", *_]:
                        return

    def send(self, line):
        self.wfile.write(f"{line}\r\n".encode())
