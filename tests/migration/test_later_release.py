"""This release beside a later one: a copy of the package whose schema has moved on."""

import shutil
from pathlib import Path

import pytest
from sqlalchemy import text

import teddy
from teddy.errors import TeddyError
from teddy.operations import backups
from teddy.operations.forgetting import forget
from tests.support.cluster import Cluster
from tests.support.lives import live_fully

MIGRATION = """
from alembic import op

revision = "9000"
down_revision = {previous_id!r}


def upgrade():
    op.execute("ALTER TABLE lore ADD COLUMN letters INTEGER")
    op.execute("UPDATE lore SET letters = length(text)")
    op.execute("CREATE TABLE favourites AS SELECT text FROM lore")
"""
TABLE = 'Table("favourites", metadata, Column("text", Text))\n'


def later_release(folder, head):
    package = shutil.copytree(Path(teddy.__file__).parent, folder / "teddy")
    migration = MIGRATION.format(previous_id=head)
    (package / "db/migrations/versions/9000_later.py").write_text(migration)
    with (package / "ambient/tables.py").open("a") as tables:
        tables.write(TABLE)
    return folder


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_later_release_restores_this_ones_backup_and_migrates_its_rows(world, blank, tmp_path):
    live_fully(world)
    backups.back_up(world.runtime, tmp_path / "backup")
    with world.db.read() as tx:
        texts = tx.scalars(text("SELECT text FROM lore ORDER BY id"))
        (head,) = tx.scalars(text("SELECT version_num FROM alembic_version"))

    url = blank.runtime.settings.database_url.get_secret_value()
    with Cluster(tmp_path, database_url=url) as later:
        later.environment["PYTHONPATH"] = str(later_release(tmp_path / "later", head))
        later.teddy("restore", tmp_path / "backup")
    with blank.db.read() as tx:
        assert sorted(tx.scalars(text("SELECT text FROM favourites"))) == sorted(texts) != []
        assert tx.scalars(text("SELECT letters FROM lore ORDER BY id")) == list(map(len, texts))

    # This release would now miss a table.
    with pytest.raises(TeddyError, match="newer Teddy"):
        backups.back_up(blank.runtime, tmp_path / "partial")
    with pytest.raises(TeddyError, match="newer Teddy"):
        forget(blank.runtime, "default")
    with pytest.raises(TeddyError, match="newer Teddy"), (tmp_path / "backup").open("rb") as file:
        backups.restore(blank.runtime, file, replace=True)
