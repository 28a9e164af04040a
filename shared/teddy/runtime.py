"""What a process needs in order to do any of Teddy's work."""

import os
from dataclasses import dataclass, field
from threading import Event
from typing import Self

from teddy import home
from teddy.contracts.relay import SavedEndpoints
from teddy.db.database import Database
from teddy.queues import Nudge
from teddy.queues.broker import Broker
from teddy.settings import Settings

# NumPy reads this as it is imported, and would start a thread a core for matrices that need none.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@dataclass(eq=False)
class Runtime:
    settings: Settings
    db: Database
    nudge: Nudge
    stopping: Event = field(default_factory=Event)
    """Set when the process has been asked to end: take no new work."""
    saved: SavedEndpoints = SavedEndpoints()
    """Those that `settings` has taken up."""

    def __post_init__(self) -> None:
        self.given = self.settings
        """From the environment and the file alone."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings, Database(home.database_url(settings)), Broker(settings).nudge)
