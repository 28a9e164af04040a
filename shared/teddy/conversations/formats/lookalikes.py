"""What a file that Teddy cannot read seems to be, and what to give instead."""

import re
from typing import Any

_UNPACK = "; unpack it and import the folder"
_BY_OPENING = {
    rb"\x1f\x8b": f"a gzip or .tgz archive{_UNPACK}. A backup of Teddy's needs `teddy restore`",
    rb"7z\xbc\xaf|Rar!|\xfd7zXZ|BZh\d|.{257}ustar": f"an archive that is no zip{_UNPACK}",
    rb"%PDF": "a PDF; ask the service for its data export, which is JSON",
    rb"\x89PNG|\xff\xd8\xff": "a picture; ask the service for its data export, which is JSON",
    rb"(?:\xef\xbb\xbf)?\s*<(?i:!doctype html|html)": (
        "a web page. From Google Takeout, export My Activity for Gemini Apps again, with JSON "
        "chosen under Multiple formats. From ChatGPT, give the conversations.json beside it"
    ),
    rb"(?:\xef\xbb\xbf)?\[?\d\d?[./]\d\d?[./]\d{2,4},? \d": (
        "a messenger's chat between people; Teddy reads only conversations with an assistant"
    ),
    rb"(?:\xef\xbb\xbf)?\s*[A-Za-z#][^{\x00]*\Z": (
        "plain text or a table; ask the service for its data export, which is JSON"
    ),
}


def by_opening(opening: bytes) -> str | None:
    return next((what for p, what in _BY_OPENING.items() if re.match(p, opening, re.DOTALL)), None)


def by_record(value: Any) -> str | None:
    match value:
        case {"data_files": list()} | {"export_url": _}:
            return (
                "Claude.ai's manifest of download links; download the conversations-000.zip that "
                "it links to, and import that"
            )
        case {"header": str(), "products": list()}:
            return "Google's activity for another product; in Takeout, choose Gemini Apps"
        case {"messages": [{"date": _, "type": _}, *_]} | {"chats": {"list": _}}:
            return "a Telegram export; Teddy reads only an assistant's own export"
        case {"conversations": [{"from": _, "value": _}, *_]} | {"chunkedPrompt": _}:
            return (
                "a chat in ShareGPT's or AI Studio's form; convert it to lines of "
                '{"messages": [{"role": …, "content": …}]}'
            )
    return None
