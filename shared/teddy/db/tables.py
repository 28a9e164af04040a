"""Every table. A change to one needs a migration, and a test checks that the two agree."""

from teddy.access import tables as access
from teddy.alerts import tables as alerts
from teddy.ambient import tables as ambient
from teddy.conversations import tables as conversations
from teddy.db.columns import metadata
from teddy.dreaming import tables as dreaming
from teddy.memory import tables as memory
from teddy.memory.index import tables as index
from teddy.memory.reading import tables as reading
from teddy.profiles import tables as profiles
from teddy.runs import tables as runs
from teddy.status import tables as status

__all__ = [
    "access",
    "alerts",
    "ambient",
    "conversations",
    "dreaming",
    "index",
    "memory",
    "metadata",
    "profiles",
    "reading",
    "runs",
    "status",
]
