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
        for source in (turn.source for turn in turns):
            sides = {"user": source.user, "assistant": source.assistant}
            self.post(*exchanges(1, source.completed_at, session=session, **sides), profile=profile)

    def source_times(self) -> dict[str, datetime]:
        return {str(row.id): row.completed_at for row in self.rows(sources)}
