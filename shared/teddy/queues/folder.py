"""Kombu's filesystem transport, with messages that appear whole or not at all.

The stock one lets a reader meet a half-written file, and moves each message through the system's
temporary folder.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

from teddy.logs import log


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        name = f"{time.time_ns()}_{uuid.uuid4().hex}"
        draft = Path(self.data_folder_out, name)
        draft.write_text(dumps(payload))
        draft.rename(draft.with_name(f"{name}.{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in sorted(Path(self.data_folder_in).iterdir()):
            if file.name.partition(".")[2] == f"{queue}.msg":
                try:
                    body = file.read_bytes()
                    file.unlink()  # Of several readers, the one who removes it has it.
                except FileNotFoundError:
                    continue
                if message := _message(body):
                    return message
                log.warning("a damaged nudge was discarded")
        raise Empty


def _message(body: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        match message := loads(body):
            case {"body": str(), "properties": {"delivery_tag": _}}:
                return message
    return None


class Transport(filesystem.Transport):
    Channel = Channel
