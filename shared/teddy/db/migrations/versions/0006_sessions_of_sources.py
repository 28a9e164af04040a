"""Note each source's session, and whether it is hidden."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("sources", sa.Column("session_id", sa.BigInteger(), nullable=True))
    op.add_column(
        "sources", sa.Column("hidden", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
