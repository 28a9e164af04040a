"""Logs as JSON lines that hold no one's text.

A log call gives a fixed event and, in `extra`, ids, counts and enum values. An exception shows
its type and where it was raised, and never its message, which may quote a row or a reply.
"""

import json
import logging
import threading
import traceback
from datetime import UTC, datetime
from pathlib import Path

log = logging.getLogger("teddy")

_STANDARD = {*vars(logging.makeLogRecord({})), "message"}
_QUOTE_TRAFFIC = (
    "apprise",
    "httpcore2",
    "httpx2",
    "requests",
    "tornado.access",
    "urllib3",
)
_SEE_ONLY_IDS = ("teddy", "celery", "flower", "kombu")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": _event(record),
        }
        if record.name == log.name:
            line |= {key: value for key, value in vars(record).items() if key not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["trace"] = [
                f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(line, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    handler.addFilter(lambda record: not record.name.startswith(_QUOTE_TRAFFIC))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(level.upper())
    threading.excepthook = lambda end: log.error("a thread failed", exc_info=end.exc_value)


def _event(record: logging.LogRecord) -> str:
    """Another library's arguments and further lines may quote anything, so they are left out."""
    if record.name.startswith(_SEE_ONLY_IDS):
        return record.getMessage()
    return record.msg.partition("\n")[0] if isinstance(record.msg, str) else "an error"
