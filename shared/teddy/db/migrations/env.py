"""Alembic's entry point. `teddy.schema` supplies the connection and its transaction."""

from alembic import context

from teddy.db.columns import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
