"""A job from another package is one registration, with no edit to Teddy."""

import sys
from importlib import import_module

import pytest

from teddy import schema
from teddy.db import revisions
from teddy.db.columns import metadata
from teddy.operations import backups, status
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from teddy.runs import jobs
from teddy.runs.rules import descriptions
from teddy_cli import reports
from tests.support.web import client

MODULE = "tests.runs.toy_job"


@pytest.fixture
def toy(world, tmp_path, monkeypatch):
    package = tmp_path / "site" / "counting-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: counting\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(f"[teddy.jobs]\ncounting = {MODULE}:JOB\n")
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setattr(jobs, "_added", {})
    monkeypatch.setattr(descriptions, "REASONS", dict(descriptions.REASONS))
    jobs.register_installed.cache_clear()
    world.restart()
    try:
        with pytest.raises(revisions.UnusableSchema, match="teddy migrate"):
            schema.check(world.db)
        assert schema.migrate(world.db)
        yield import_module(MODULE)
    finally:
        for table in reversed(sys.modules.pop(MODULE).JOB.own_tables):
            metadata.remove(table)


def results(world, toy):
    return [(row.words, row.longest) for row in world.rows(toy.counts)]


def test_it_is_scheduled_and_shown(world, toy, capsys):
    api = client(world)
    world.talk(user="The capacitor hums.")
    world.settle()
    assert results(world, toy) == [(3, "capacitor")]
    shown = api.get("/v1/profiles/default/status").json()["counting"]["last_run"]
    assert (shown["job"], shown["category"], shown["reason"]) == (
        "counting",
        "published",
        "counted",
    )
    assert api.get("/v1/profiles/default/history?job=counting").json()["items"] == [shown]
    assert 'teddy_runs{category="published",job="counting"} 1.0' in api.get("/metrics").text
    reports.say_status(status.profile_status(world.runtime, "default"))
    assert "The words were counted." in capsys.readouterr().out
    assert validate(world.runtime).findings == []


def test_it_is_timed_out(world, toy):
    world.talk()
    world.settle(without=[Service.PROPOSAL])
    (call,) = toy.start(world.runtime, 1).results
    assert status.profile_status(world.runtime, "default").counting.waiting.reason == "running"
    world.clock.advance("1m")
    world.sweep()
    toy.finish(world.runtime, {call.run_id: call.request()})
    assert (world.item(call.run_id).category, results(world, toy)) == ("timed_out", [])


@pytest.mark.parametrize("erased_by", ["forget", "retention"])
def test_its_text_is_erased(world, toy, erased_by):
    world.talk()
    world.settle()
    assert results(world, toy)
    if erased_by == "forget":
        forget(world.runtime, "default")
    else:
        world.clock.advance("31d")
        world.sweep()
    assert results(world, toy) == []


@pytest.mark.parametrize("blank", ["blank-sqlite"], indirect=True)
def test_it_is_backed_up(world, toy, blank, tmp_path):
    world.talk(user="The capacitor hums.")
    world.settle()
    backups.back_up(world.runtime, tmp_path / "backup")
    with (tmp_path / "backup").open("rb") as file:
        backups.restore(blank.runtime, file)
    assert results(blank, toy) == [(3, "capacitor")]
