"""Gemini in Google Takeout's "My Activity": one exchange a record, the newest first."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from html.parser import HTMLParser
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import UNDATED, Instant, Text, digest
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import NO_WORDS, Read, each_conversation, invalid
from teddy.conversations.import_records import Skip, Skipped

NAME = "gemini"

_PRODUCT = re.compile(r"\b(?:Gemini|Bard)", re.IGNORECASE)
_IN_ENGLISH = re.compile(r"\s*(?:Prompted|Asked|Said)(?:\s+|$)")
_IN_ANOTHER_LANGUAGE = re.compile(r"[^:：\n]{1,30}[:：]\s*")
"""What Google puts before the prompt, in the account's language."""
_OWN_LINE = frozenset({"p", "br", "li", "tr", "pre", "div", "h1", "h2", "h3", "h4", "h5", "h6"})


class _Html(BaseModel):
    html: Text = ""


class _Detail(BaseModel):
    url: str = ""


class _Activity(BaseModel):
    header: str
    title: Text = ""
    time: Instant | None = None
    answers: list[_Html] | None = Field(None, alias="safeHtmlItem")
    details: list[_Detail] | None = None

    @property
    def prompt(self) -> str:
        """Empty for what is no prompt, such as a rating."""
        lead = _IN_ENGLISH.match(self.title)
        if not (lead or self.answers):
            return ""
        if not (lead or self.header in ("Gemini Apps", "Bard")):
            lead = _IN_ANOTHER_LANGUAGE.match(self.title)
        return self.title[lead.end() if lead else 0 :].strip()


def recognises(value: Any) -> bool:
    match value:
        case {"header": str(header), "title": _}:
            return bool(_PRODUCT.search(header))
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    return each_conversation(records, _exchange, now)


def _exchange(record: Record, _: datetime) -> Iterator[Read]:
    try:
        activity = _Activity.model_validate(record.value)
    except ValidationError as error:
        yield invalid(Skip.INVALID_CONVERSATION, record.where, error)
        return
    if not (_PRODUCT.search(activity.header) and (prompt := activity.prompt)):
        yield Skipped(Skip.NOT_CONVERSATION, record.where)
        return
    at = activity.time or UNDATED
    # Older exports do not say which exchanges were one conversation.
    link = next((each.url for each in activity.details or () if each.url), "")
    session = f"{NAME}:{digest(link.rpartition('/')[2])[:16] if link else at.date()}"
    answer = _text_of("\n".join(each.html for each in activity.answers or ()))
    key = digest([at.isoformat(), prompt])[:32]
    for role, text in ((Role.USER, prompt), (Role.ASSISTANT, answer or NO_WORDS)):
        yield Message(id=f"{key}:{role}", session=session, role=role, text=text, at=at)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, _: object) -> None:
        self.pieces.append("\n" if tag in _OWN_LINE else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def _text_of(html: str) -> str:
    words = _Words()
    words.feed(html)
    words.close()
    return re.sub(r"\n\s*\n", "\n", "".join(words.pieces)).strip()
