"""Small files in each format that `teddy import` reads, and what comes of reading them."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import cycle
from zipfile import ZIP_DEFLATED, ZipFile

from teddy.conversations.formats import read
from teddy.conversations.import_records import Skipped

NOW = datetime.now(UTC).replace(microsecond=0)
EARLIER = NOW - timedelta(days=2)
CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"


def teddy_message(role, text, session="s", **fields):
    at = EARLIER.isoformat()
    return {"id": text, "session": session, "role": role, "text": text, "at": at} | fields


def openai_chat(*texts):
    turns = zip(cycle(["user", "assistant"]), texts)
    return {"messages": [{"role": role, "content": text} for role, text in turns]}


def chatgpt_message(role, *parts, kind="text", **fields):
    return {
        "author": {"role": role},
        "create_time": EARLIER.timestamp(),
        "content": {"content_type": kind, "parts": list(parts)},
        "status": "finished_successfully",
        "recipient": "all",
        "metadata": {},
    } | fields


def chatgpt_conversation(*messages, key="c", **fields):
    """One branch, with the nodes n1, n2 and on. Bare strings take turns, the user first."""
    mapping = {"n0": {"parent": None, "message": None}}
    for number, (role, message) in enumerate(zip(cycle(["user", "assistant"]), messages), 1):
        entry = chatgpt_message(role, message) if isinstance(message, str) else message
        mapping[f"n{number}"] = {"parent": f"n{number - 1}", "message": entry}
    return {"id": key, "mapping": mapping, "current_node": f"n{len(messages)}"} | fields


def claude_message(sender, text, **fields):
    return {
        "uuid": text,
        "sender": sender,
        "text": text,
        "content": [{"type": "text", "text": text}],
        "created_at": EARLIER.isoformat(),
    } | fields


def claude_conversation(*messages, key="c", **fields):
    entries = [
        claude_message(sender, message) if isinstance(message, str) else message
        for sender, message in zip(cycle(["human", "assistant"]), messages)
    ]
    return {"uuid": key, "chat_messages": entries} | fields


def json_lines(*records):
    """A record that is a string is written as it is."""
    return "".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records)


def write_zip(path, files, compression=ZIP_DEFLATED):
    with ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@dataclass
class Result:
    format: str
    messages: list
    skipped: list

    @property
    def pairs(self):
        """The sources that the messages make, as (user, assistant)."""
        waiting, pairs = defaultdict(list), []
        for message in self.messages:
            if message.role == "user":
                waiting[message.session].append(message.text)
            elif message.role == "assistant" and (asked := waiting.pop(message.session, None)):
                pairs.append((" + ".join(asked), message.text))
        return pairs

    @property
    def keys(self):
        return {(message.session, message.id) for message in self.messages}

    @property
    def reasons(self):
        return dict(Counter(skipped.reason.value for skipped in self.skipped))


def read_path(path):
    with read(path, NOW) as reading:
        records = list(reading.records)
    skipped = [record for record in records if isinstance(record, Skipped)]
    return Result(reading.format, [r for r in records if not isinstance(r, Skipped)], skipped)


def read_content(folder, content):
    """Read bytes, text, or a list as one JSON array, from a file whose name gives no hint."""
    text = json.dumps(content) if isinstance(content, list) else content
    path = folder / "download"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_path(path)
