"""Let a profile follow a home of each agent, with a cursor in the agent's own form."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("feeds", sa.Column("agent", sa.Text(), nullable=True))
    op.add_column("feeds", sa.Column("cursor", sa.Text(), nullable=True))
    fill = sa.text("UPDATE feeds SET agent = 'hermes', cursor = :cursor WHERE profile_id = :id")
    stored = op.get_bind().execute(
        sa.text("SELECT profile_id, cursor_row, cursor_stamp FROM feeds")
    )
    for id, row, stamp in stored.all():
        op.execute(fill.bindparams(id=id, cursor=json.dumps([row, stamp])))
    with op.batch_alter_table("feeds") as feeds:
        feeds.alter_column("agent", nullable=False)
        feeds.drop_column("cursor_row")
        feeds.drop_column("cursor_stamp")
        feeds.drop_constraint(op.f("feeds_pk"), type_="primary")
        feeds.create_primary_key(op.f("feeds_pk"), ["profile_id", "agent"])
