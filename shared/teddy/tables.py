"""Every table. A change to one needs a migration, and a test checks that the two agree."""

import teddy.access.tables
import teddy.ambient.tables
import teddy.conversations.tables
import teddy.dreaming.tables
import teddy.memory.index.tables
import teddy.memory.reading.tables
import teddy.memory.tables
import teddy.profiles.tables
import teddy.reminders.tables
import teddy.runs.tables
import teddy.status.tables  # noqa: F401 - Importing a table adds it to the metadata.
from teddy.db.columns import metadata

__all__ = ["metadata"]
