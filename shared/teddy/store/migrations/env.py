"""Alembic's entry point. `teddy.store.schema` supplies the connection and its transaction."""

from alembic import context

from teddy.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
