"""Index released packets."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index(
        "batches_released",
        "batches",
        ["profile_id"],
        unique=False,
        postgresql_where=sa.text("packet IS NOT NULL AND cause <> 'imported'"),
        sqlite_where=sa.text("packet IS NOT NULL AND cause <> 'imported'"),
    )
