"""All of Teddy in one process, on a set clock, for the made-up owners."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Self

from benchmarks.memory.owners import Turn
from teddy import schema
from teddy.conversations.tables import sources
from tests.support.stand_ins import Model, Receiver, proposal
from tests.support.world import World, exchanges


class Rig(World):
    """The stand-in for a model answers Ambient, with no lore. Memory's reader is the real one."""

    def __init__(self, home: str, **settings: object) -> None:
        super().__init__(Path(home), f"sqlite:///{home}/teddy.db", Model(), Receiver())
        schema.migrate(self.db)
        self.restart(memory_reader="embedded", **settings)
        self.model.propose = lambda packet: proposal(packet, lore=[])

    def __enter__(self) -> Self:
        self.model.start()
        self.receiver.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.model.stop()
        self.receiver.stop()
        self.db.close()

    def say(self, profile: str, turns: Sequence[Turn], session: str) -> None:
        self.post(*_messages(turns, session), profile=profile)

    def say_all(self, profile: str, sessions: Sequence[Sequence[Turn]]) -> None:
        posted = [each for turns in sessions for each in _messages(turns, turns[0].source.id)]
        for start in range(0, len(posted), 500):
            self.post(*posted[start : start + 500], profile=profile)

    def source_times(self) -> dict[str, datetime]:
        return {str(row.id): row.completed_at for row in self.rows(sources)}


def _messages(turns: Sequence[Turn], session: str) -> list[dict]:
    return [
        message
        for source in (turn.source for turn in turns)
        for message in exchanges(
            1, source.completed_at, session=session, user=source.user, assistant=source.assistant
        )
    ]
