"""A model's text, sent so that it pings nobody and is not read as markup."""

import re

from apprise import NotifyBase, NotifyFormat
from apprise.conversion import text_to_markdown

_MENTION = re.compile(r"@(?=\S)|<(?=[!#]|users/|at\b)")
_ZERO_WIDTH_SPACE = "\u200b"
_ALWAYS_READ_MARKDOWN = {"Discord", "Fluxer", "Guilded", "Mattermost", "Revolt"}
"""Apprise escapes text for a service that it knows to read markup. It takes these for plain."""


def notify(service: NotifyBase, text: str) -> bool:
    text = _MENTION.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)
    taken_for_plain = service.resolve_format(NotifyFormat.TEXT) is NotifyFormat.TEXT
    if taken_for_plain and str(service.service_name) in _ALWAYS_READ_MARKDOWN:
        text = text_to_markdown(text)
    # The service's own method, as `Apprise.notify` would obey `retry` and `optional` in the URL.
    return service.notify(body=text, body_format=NotifyFormat.TEXT)
