"""Many followed stores, of which the intake service takes a few at a time."""

from contextlib import ExitStack

import pytest

from teddy.contracts.feeds import Feed
from teddy.conversations.tables import sources
from teddy.operations import feeds, status
from teddy_intake import watcher as watching
from tests.support.hermes_store import HermesStore

NAMES = [f"owner-{number}" for number in range(5)]


@pytest.fixture
def stores(world, tmp_path):
    with ExitStack() as stack:
        made = {
            name: stack.enter_context(HermesStore(tmp_path / name, world.now)) for name in NAMES
        }
        for name, store in made.items():
            world.configure(name)
            feeds.follow(world.runtime, name, Feed(home=store.home), "hermes")
        yield made


@pytest.fixture
def watcher(world, stores, monkeypatch):
    monkeypatch.setattr(watching, "LOOKED_AT_ONCE", 2)
    monkeypatch.setattr(watching, "READ_A_SWEEP", 2)
    return watching.Watcher(world.runtime)


def go_round(step):
    for _ in range(3):
        step()


def waiting(world):
    waits = {name: status.profile_status(world.runtime, name).intake.waiting for name in NAMES}
    return {name: wait.reason for name, wait in waits.items() if wait}


@pytest.mark.parametrize("step", ["look", "sweep"])
def test_each_store_has_its_turn(world, stores, watcher, step):
    go_round(getattr(watcher, step))
    for store in stores.values():
        store.session("cli").talk("one")
    counts = []
    for _ in range(3):
        getattr(watcher, step)()
        counts.append(len(world.rows(sources)))
    assert counts == [2, 4, 5]


def test_an_unchanged_store_counts_as_read_without_being_opened(world, watcher, monkeypatch):
    go_round(watcher.look)
    go_round(watcher.look)
    world.clock.advance("1h")
    assert waiting(world) == dict.fromkeys(NAMES, "intake_behind")
    monkeypatch.setattr(watching, "try_to_catch_up", lambda *_: pytest.fail("it was opened"))
    go_round(watcher.look)
    assert waiting(world) == {}


def test_a_store_that_failed_is_tried_again_though_its_files_are_the_same(
    world, stores, watcher, monkeypatch
):
    stores[NAMES[0]].session("cli").talk("one")
    with monkeypatch.context() as failing:
        failing.setattr(watching, "try_to_catch_up", lambda *_: False)
        go_round(watcher.look)
    go_round(watcher.look)
    assert world.rows(sources) == []
    world.clock.advance("1m")
    go_round(watcher.look)
    assert len(world.rows(sources)) == 1


def test_a_store_that_is_followed_anew_is_read_at_the_next_sweep(world, stores, watcher, tmp_path):
    go_round(watcher.sweep)
    with HermesStore(tmp_path / "moved", world.now) as moved:
        moved.session("cli").talk("one")
        feeds.follow(world.runtime, NAMES[-1], Feed(home=moved.home), "hermes")
        watcher.sweep()
    assert len(world.rows(sources)) == 1
