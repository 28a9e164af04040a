"""Hermes's store, as following and importing read it."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from teddy.agents.store import Part
from teddy.contracts.feeds import DirectChat
from teddy.integrations.hermes import intake, owner_rows, state
from teddy.integrations.hermes.state import Cursor


@dataclass(frozen=True)
class Conversations:
    store: state.Store

    def direct_chats(self) -> list[DirectChat]:
        return self.store.direct_chats()

    def size(self) -> int:
        return self.store.last_row()

    def has_backlog(self, cursor: str | None) -> bool:
        return self.size() - self._start(cursor).row >= owner_rows.PART_ROWS

    def parts(
        self,
        chats: Collection[str],
        since: datetime,
        cursor: str | None,
        clock: Callable[[], datetime],
    ) -> Iterator[Part]:
        for part in owner_rows.read(self.store, chats, self._start(cursor), clock):
            ready = intake.screened(part)
            take = partial(intake.take, part, ready, since)
            said = partial(intake.messages_of, ready)
            yield Part(take, json.dumps(part.end), part.is_last, part.end.row, part.skipped, said)

    def _start(self, cursor: str | None) -> Cursor:
        reached = Cursor(*json.loads(cursor)) if cursor else Cursor()
        return reached if self.store.continues(reached) else Cursor()


@contextmanager
def opened(file: Path) -> Iterator[Conversations]:
    with state.opened(file) as store:
        yield Conversations(store)
