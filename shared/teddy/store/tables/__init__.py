"""Every table. A change here needs a migration, and a test checks that the two agree."""

from teddy.store.tables import access, ambient, core, dreaming, intake, status
from teddy.store.tables.columns import metadata

__all__ = ["access", "ambient", "core", "dreaming", "intake", "metadata", "status"]
