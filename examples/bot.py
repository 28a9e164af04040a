"""A terminal bot with a background life. `examples/README.md` says how to run it."""

import sys
from threading import Thread

from teddy.client import Client

teddy = Client()


def answer(text: str, background: str | None) -> str:
    """Your model goes here, with the background in its prompt."""
    return f"Noted. I was told:\n{background}" if background else "Noted."


def show_teddys_messages() -> None:
    for message in teddy.outbox():
        print(f"teddy: {message.text}", flush=True)


if __name__ == "__main__":
    Thread(target=show_teddys_messages, daemon=True).start()
    for line in filter(None, map(str.strip, sys.stdin)):
        reply = answer(line, teddy.context(line))
        print(f"bot: {reply}", flush=True)
        teddy.post_turn(line, reply)
