"""Drafts the next migration from the difference between the tables and the migrations so far."""

import argparse
import re
import subprocess
import sys

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext

from teddy import schema
from teddy.db import fulltext, revisions
from teddy.db.columns import Instant, Serial
from teddy.db.database import Database
from teddy.tables import metadata

TEMPLATE = '''"""{title}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
{body}
'''


def render(kind, item, _):
    if kind == "type" and isinstance(item, Instant):
        return "sa.DateTime(timezone=True)"
    if kind == "type" and item is Serial:
        return 'sa.BigInteger().with_variant(sa.Integer(), "sqlite")'
    return False


def declared(name, kind, _):
    return kind != "table" or not fulltext.is_internal(name)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("title", help="what it adds")
title, known = parser.parse_args().title, revisions.known()
with Database("sqlite://").write() as tx:
    schema.upgrade(tx, "head")
    context = MigrationContext.configure(tx.connection, opts={"include_name": declared})
    previous = context.get_current_revision()
    steps = produce_migrations(context, metadata).upgrade_ops
body = re.sub(r" *# ###.*\n?", "", render_python_code(steps, render_item=render))
body = re.sub(r" *info=\{.*\},?\n", "", body)
revision = f"{len(known) + 1:04}"
name = "_".join([revision, *re.findall("[a-z]+", title.lower())[:3]])
file = revisions.MIGRATIONS / "versions" / f"{name}.py"
file.write_text(TEMPLATE.format(title=title, revision=revision, previous=previous, body=body))
subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", file], check=True)
print(file)
