"""The order of sources."""

from datetime import datetime
from typing import NamedTuple

from teddy.contracts.values import LONG_AGO


class Mark(NamedTuple):
    """A place in the order of sources: by completion time, then by arrival."""

    at: datetime = LONG_AGO
    id: int = 0
