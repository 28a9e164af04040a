"""Alembic's entry point. `teddy.db.schema` supplies the connection and its transaction."""

from alembic import context

from teddy.db.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
