"""Every table, under `forget`, retention and the deletion of a profile."""

import subprocess
from itertools import filterfalse
from pathlib import Path

import pytest
from sqlalchemy import Table, inspect

from teddy.db.columns import Holds, holds, owner
from teddy.db.fulltext import is_internal
from teddy.operations import profiles
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.tables import metadata
from tests.support.lives import contents, live_fully, tables_that_hold


def that_hold(*kinds):
    return {table.name for table in metadata.sorted_tables if holds(table) in kinds}


NO_PROFILES, TEXT = that_hold(Holds.NO_PROFILE), that_hold(Holds.TEXT)


@pytest.fixture
def lived(world):
    live_fully(world)
    return world


def left(world):
    world.sweep()
    assert validate(world.runtime).findings == []
    return contents(world, but=NO_PROFILES).keys()


def test_every_table_is_accounted_for(lived):
    """For a new table: say in its `info` what it holds, and fill it in `live_fully`."""
    with lived.db.read() as tx:
        in_database = set(filterfalse(is_internal, inspect(tx.connection).get_table_names()))
    assert metadata.tables.keys() == in_database - {"alembic_version"}  # All that backup takes.
    assert left(lived) == metadata.tables.keys() - NO_PROFILES
    assert not any("profile_id" in metadata.tables[name].c for name in NO_PROFILES)
    assert tables_that_hold(lived, "radio") >= {"sources", "outputs", "batches", "handoffs", "lore"}


def test_a_table_that_does_not_say_what_it_holds_stops_forget(lived):
    unknown = Table("unknown", metadata, owner(primary_key=True))
    try:
        with pytest.raises(LookupError, match="unknown"):
            forget(lived.runtime, "default")
    finally:
        metadata.remove(unknown)


def test_a_term_takes_text_after_30_days_history_after_90_and_lore_never(lived):
    lived.restart(keep_text="30d")
    lived.configure(dreaming={"channel": None})
    lived.clock.advance("7d")
    whole, holding = left(lived), tables_that_hold(lived, "radio")
    lived.clock.advance("22d")
    assert (left(lived), tables_that_hold(lived, "radio")) == (whole, holding)
    lived.clock.advance("25h")
    whole -= {"follow_ups"}  # It goes with its conversation.
    assert left(lived) == whole - TEXT
    assert {"lore"} <= tables_that_hold(lived, "radio") <= that_hold(Holds.KNOWLEDGE)
    lived.clock.advance("58d")
    assert left(lived) == whole - TEXT
    lived.clock.advance("5d")
    assert left(lived) == that_hold(Holds.SETTINGS, Holds.KNOWLEDGE)


def test_forget_leaves_settings_and_history_but_no_word(lived):
    forget(lived.runtime, "default")
    assert tables_that_hold(lived, "radio") == set()
    assert left(lived) == that_hold(Holds.SETTINGS, Holds.HISTORY)


def test_deleted_profile_leaves_nothing(world):
    world.sweep()
    before = contents(world, but=NO_PROFILES)
    live_fully(world, "guest")
    profiles.delete(world.runtime, "guest")
    world.sweep()
    assert contents(world, but=NO_PROFILES) == before


@pytest.mark.parametrize("erase", [forget, profiles.delete])
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_no_word_lingers_in_the_files_of_a_database_in_use(lived, erase):
    file = Path(lived.db.engine.url.database)

    def stored():
        # Closing a file would drop this process's locks on it, so another one reads.
        return subprocess.check_output(["cat", *file.parent.glob(f"{file.name}*")])

    assert b"radio" in stored()
    erase(lived.runtime, "default")
    assert b"radio" not in stored()
