"""Uploaded exports, which are imported in the background so that the owner may leave the page.

Each lies in a temporary file that has no name, so not even a crash leaves a copy.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from teddy.conversations import formats
from teddy.conversations.formats import Upload
from teddy.errors import Conflict, TeddyError
from teddy.integrations import notes
from teddy.logs import log
from teddy.operations import field_book, importing, profiles
from teddy.operations.importing import Reached, Report
from teddy.runtime import Runtime

MOST_AT_ONCE = 2
_SHOWN_FOR_SECONDS = 24 * 3_600
_LABEL = "the file"


@dataclass
class Import:
    file_name: str
    done: float = 0
    report: Report | None = None
    problem: str | None = None
    notes: list[str] = field(default_factory=list, repr=False)
    """The assistant's own, until the owner takes them."""
    dropped: bool = False
    ended: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)

    @property
    def is_running(self) -> bool:
        return self.report is None and self.problem is None


class Uploads:
    """The latest of each profile, as this process knows it."""

    def __init__(self) -> None:
        self._latest: dict[str, Import] = {}
        self._lock = threading.Lock()

    def of(self, teddy: Runtime, profile: str) -> Import | None:
        """A command, which is another process, may have erased all that it brought."""
        found = self._latest.get(profile)
        has_brought = found and found.report and found.report.taken.sources_added
        if has_brought and not profiles.has_conversations(teddy, profile):
            self.drop(profile)
        return self._latest.get(profile)

    def start(self, teddy: Runtime, profile: str, file_name: str, stream: IO[bytes]) -> None:
        """Takes the stream over, and closes it. A file that is no export is refused at once."""
        try:
            with formats.read(Upload(_LABEL, stream), teddy.db.now()), self._lock:
                running = [name for name, each in self._latest.items() if each.is_running]
                if profile in running:  # The second tap of two, most likely.
                    raise Conflict("another file is still being imported; wait for it to end")
                if len(running) >= MOST_AT_ONCE:
                    raise Conflict("Teddy is busy with other imports; try again in a minute")
                new = self._note(profile, Import(file_name))
        except TeddyError as error:
            stream.close()
            raise TeddyError(str(error).removeprefix(f"{_LABEL}: ")) from None
        threading.Thread(target=_run, args=[teddy, profile, stream, new], daemon=True).start()

    def drop(self, profile: str) -> None:
        """Waits for the part that is being written, so that nothing is added afterwards."""
        if gone := self._latest.pop(profile, None):
            gone.dropped = True
            gone.ended.wait()

    def _note(self, profile: str, new: Import) -> Import:
        oldest = new.began - _SHOWN_FOR_SECONDS
        kept = {name: each for name, each in self._latest.items() if each.began > oldest}
        self._latest = kept | {profile: new}
        return new


def _run(teddy: Runtime, profile: str, stream: IO[bytes], state: Import) -> None:
    try:
        with stream:
            watch = partial(_progress, state)
            report = importing.import_file(teddy, profile, Upload(_LABEL, stream), watch)
        found = notes.statements(report.notes, about_the_owner=True)
        state.notes, state.report = field_book.unknown(teddy, profile, found), report
    except TeddyError as error:
        state.problem = str(error).removeprefix(f"{_LABEL}: ")
    except Exception:
        log.exception("an upload could not be imported")
        state.problem = "the import broke off; what was read is kept, so upload the file again"
    finally:
        state.ended.set()


@contextmanager
def _progress(state: Import, size: int) -> Iterator[Reached]:
    def reached(done: int) -> None:
        if state.dropped:
            raise Conflict("the import was stopped")
        state.done = done / max(size, 1)

    yield reached
