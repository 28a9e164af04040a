"""Gemini in Google Takeout's "My Activity": one exchange a record, the newest first."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from html.parser import HTMLParser
from itertools import chain, islice
from os.path import commonprefix
from typing import Any

from pydantic import BaseModel, Field

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import UNDATED, Instant, Text, digest
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import NO_WORDS, Read, each_conversation
from teddy.conversations.import_records import Skip, Skipped

NAME = "gemini"

_PRODUCT = re.compile(r"\b(?:Gemini|Bard)", re.IGNORECASE)
_KNOWN_LEAD = re.compile(
    r"\s*(?:(?:Prompted|Asked|Said|Hiciste la petición)(?:\s+|$)"
    r"|(?:Eingegebener Prompt|送信したメッセージ)[:：]\s*)"
)
"""What Google puts before the prompt, in the account's language."""
_SAMPLED, _ENOUGH, _ENOUGH_WITH_A_COLON = 100, 10, 2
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

    def prompt(self, shared_lead: str) -> str:
        """Empty for what is no prompt, such as a rating."""
        if known := _KNOWN_LEAD.match(self.title):
            return self.title[known.end() :].strip()
        return self.title.removeprefix(shared_lead).strip() if self.answers else ""


def recognises(value: Any) -> bool:
    match value:
        case {"header": str(header)}:
            return bool(_PRODUCT.search(header))
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    records = iter(records)
    first = list(islice(records, _SAMPLED))
    return each_conversation(chain(first, records), partial(_exchange, _shared_lead(first)), now)


def _shared_lead(records: Iterable[Record | Skipped]) -> str:
    """In another language, the words with which all prompts open, if that can be no chance."""
    titles = set()
    for record in records:
        match getattr(record, "value", None):
            case {"title": str(title), "safeHtmlItem": [_, *_]}:
                titles.add(title)
    shared = commonprefix(list(titles))  # noqa: RUF071 - These are no paths.
    if len(titles) >= _ENOUGH_WITH_A_COLON and (lead := re.match(r"\D*?[:：]\s*", shared)):
        return lead[0]
    return re.sub(r"\S*$", "", shared) if len(titles) >= _ENOUGH else ""


def _exchange(shared_lead: str, record: Record, _: datetime) -> Iterator[Read]:
    activity = _Activity.model_validate(record.value)
    if _PRODUCT.search(activity.header) and not activity.title:
        yield Skipped(Skip.INVALID_CONVERSATION, record.where, "it has no `title` with the prompt")
        return
    if not (_PRODUCT.search(activity.header) and (prompt := activity.prompt(shared_lead))):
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
