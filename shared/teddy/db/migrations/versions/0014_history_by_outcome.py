"""Find every profile's runs by their category."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_index("history_by_outcome", "history", ["category", "at"])
    op.drop_index("history_troubled", "history")
