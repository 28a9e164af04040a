"""What is kept of a message: all of it up to a limit, no secret, and nothing off the record."""

import re
from typing import Any

from pydantic import Field

from teddy.contracts.ambient import both_ends
from teddy.contracts.messages import Message, Role
from teddy.contracts.recall import CLOSING, OPENING
from teddy.language import secrets

LONGEST_SIDE = 100_000
OFF_THE_RECORD = "[off the record]"
"""Stands for such a question until its reply has come, so that the reply is dropped too."""
NO_REPLY = "[no reply]"
_TEDDYS_OWN = re.compile(f"{OPENING}[^<]*{CLOSING}")


class Screened(Message):
    """A message whose text may be stored."""

    told: tuple[str, ...] = Field((), repr=False)
    """The secrets that it had, in case a later message repeats them."""
    is_cut: bool = False


def screen(message: Message) -> Screened:
    """It takes a while for a long text, so do it before the profile is locked."""
    if isinstance(message, Screened):
        return message
    text, told = message.text, list[str]()
    if message.role is Role.USER:  # An agent or a bot may store Teddy's context with the message.
        text = _TEDDYS_OWN.sub("", text).strip() or text.partition("\n")[0]
    if message.role is Role.USER and secrets.is_off_the_record(text):
        text = OFF_THE_RECORD
    elif message.role is not Role.DELIVERY:  # Of a mirror, only a digest is kept.
        text, told = secrets.masked(both_ends(text.strip(), LONGEST_SIDE))
    is_cut = len(message.text.strip()) > LONGEST_SIDE
    fields: dict[str, Any] = {"text": text, "told": tuple(told), "is_cut": is_cut}
    return Screened.model_construct(**vars(message) | fields)


def joined(first: str | None, second: str | None) -> str:
    """Two messages that one reply answers."""
    if OFF_THE_RECORD in (first, second):
        return OFF_THE_RECORD
    return both_ends("\n".join(filter(None, [first, second])), LONGEST_SIDE)
