"""Every table, under `forget`, retention and the deletion of a profile."""

import subprocess
from pathlib import Path

import pytest

from teddy.db.tables import metadata
from teddy.operations import profiles
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from tests.support.lives import contents, live_fully, tables_that_hold

NO_PROFILES = {"switches", "pulses", "changes", "logins", "audit"}
SETTINGS = {"profiles", "tokens", "feeds"}
RECOGNITION = {"sessions", "messages"}
HISTORY = {"executions", "batches", "receipts", "handoffs", "pointers", "mirrors"}
PROJECTION = {"history", "tallies"}
TEXT = {"sources", "outputs", "source_index"}
UNFILLED = {"statements", "deletions", "entry_index"}
DERIVED = {"scenes", "briefs", "follow_ups"}
BOOK = {"lore", "indexes"}


@pytest.fixture
def lived(world):
    live_fully(world)
    return world


def left(world):
    world.sweep()
    assert validate(world.runtime).findings == []
    return contents(world, but=NO_PROFILES).keys()


def test_every_table_is_accounted_for(lived):
    """For a new table: decide what retention and `forget` do to it, and fill it in `live_fully`."""
    accounted = SETTINGS | RECOGNITION | HISTORY | PROJECTION | TEXT | DERIVED | BOOK
    assert left(lived) == accounted == metadata.tables.keys() - NO_PROFILES - UNFILLED
    assert tables_that_hold(lived, "radio") == {
        "sources",
        "outputs",
        "batches",
        "handoffs",
        "sessions",
        "lore",
    }


def test_retention_takes_text_after_30_days_history_after_90_and_lore_never(lived):
    lived.configure(dreaming={"channel": None})
    whole, holding = left(lived), tables_that_hold(lived, "radio")
    lived.clock.advance("29d")
    assert (left(lived), tables_that_hold(lived, "radio")) == (whole, holding)
    lived.clock.advance("25h")
    assert (left(lived), tables_that_hold(lived, "radio")) == (whole - TEXT, {"lore"})
    lived.clock.advance("58d")
    assert left(lived) == whole - TEXT
    lived.clock.advance("5d")
    assert left(lived) == SETTINGS | RECOGNITION | BOOK


def test_forget_leaves_settings_and_history_but_no_word(lived):
    forget(lived.runtime, "default")
    assert tables_that_hold(lived, "radio") == set()
    assert left(lived) == SETTINGS | RECOGNITION | HISTORY | PROJECTION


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
