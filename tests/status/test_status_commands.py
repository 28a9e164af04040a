"""`status`, `history`, `explain`, `rebuild` and `doctor`, as a person reads them."""

import json
import os
import re
import sys
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pytest
from sqlalchemy import delete, text

from teddy.queues import Service
from teddy.status.tables import history
from teddy_cli.main import main
from tests.support import outcomes
from tests.support.servers import free_port
from tests.support.stand_ins import Reply, draft


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def teddy(world, database_url, monkeypatch, capsys):
    """Runs a command on the world's store. Commands keep real time, so the world starts now."""
    world.clock.now = datetime.now(UTC)
    for name in [name for name in os.environ if name.startswith("TEDDY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEDDY_HOME", str(world.runtime.settings.home))
    monkeypatch.setenv("TEDDY_DATABASE_URL", database_url)
    monkeypatch.setenv("TEDDY_MODEL_URL", world.model.url)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["teddy", *line.split()])
        with pytest.raises(SystemExit) as end:
            main()
        return Done(end.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def noon(world, teddy):
    """For Dreaming, which the real time of day might stop."""
    world.clock.advance_to("12:00")


@pytest.mark.usefixtures("noon")
def test_status_history_and_explain_lead_to_why_it_was_silent(world, teddy):
    run_id = outcomes.suppressed(world)

    assert "suppressed (model_silent)" in teddy("status").out
    (line,) = teddy("history --job dreaming --category suppressed").out.splitlines()
    assert line.split()[-4:] == [run_id, "dreaming", "suppressed", "model_silent"]
    explained = teddy(f"explain {run_id}").out
    assert "It ended, and nothing was sent." in explained
    assert explained.endswith("had nothing worth saying.\nThere is nothing to do.\n")
    assert json.loads(teddy(f"explain {run_id} --json").out)["run"]["reason"] == "model_silent"


@pytest.mark.usefixtures("noon")
def test_status_of_all_groups_profiles_by_reason(world, teddy):
    first, second = (outcomes.unresolved(world, name) for name in ("ada", "bob"))

    heading, *named = teddy("status --all").out.split("\n\n")[-1].splitlines()

    assert re.fullmatch("receipt_integrity_failure: .*`teddy resolve` then ends the wait.", heading)
    assert [line.split() for line in named] == [["ada", first], ["bob", second]]
    assert json.loads(teddy("status --all --json").out)["integrity_failures"] == 2


def test_history_says_how_to_get_the_next_page_and_survives_a_rebuild(world, teddy):
    older = outcomes.published(world)
    world.clock.advance("10m")
    newer = outcomes.published(world)
    world.execute(delete(history))
    assert teddy("history") == (0, "", "No runs.\n")
    assert teddy("rebuild").out == "Rebuilt the history of 2 runs.\n"

    first = teddy("history --limit 1")
    second = teddy(f"history --limit 1 {first.err.removeprefix('For older runs, add')}")

    assert (newer in first.out, older in second.out, second.err) == (True, True, "")


@pytest.mark.parametrize("command", ["status", "status --all", "history"])
def test_a_command_says_when_the_history_is_behind(world, teddy, command):
    world.clock.now -= timedelta(minutes=1)
    world.talk()
    world.settle(without=[Service.STATUS])
    assert "The history is behind" in teddy(command).err


def test_a_mistake_gets_one_line(teddy):
    for line, cause in {
        "explain nothing": "no run 'nothing'",
        "history --cursor 5": "cursor",
        "history --limit 0": "1 to 200",
        "history --category lost": "'lost' is not one of",
        "status --profile nobody": "no profile named 'nobody'",
    }.items():
        done = teddy(line)
        assert (done.status != 0, done.out, done.err.count("\n")) == (True, "", 1)
        assert cause in done.err


def findings(teddy, options="--no-probe"):
    """What `doctor` objects to. Each objection must come with a fix."""
    done = teddy(f"doctor --json {options}")
    report = json.loads(done.out)
    found = {each["name"]: each for each in report["checks"] if each["result"] != "ok"}
    assert all(each["fix"] for each in found.values())
    assert report["healthy"] == all(each["result"] == "warning" for each in found.values())
    assert done.status == (0 if report["healthy"] else 1)
    return {name: f"{each['detail']} {each['fix']}" for name, each in found.items()}


def test_doctor_really_asks_the_model_and_changes_nothing(world, teddy):
    world.sweep()

    assert findings(teddy, "") == {}
    assert (len(world.model.packets), len(world.model.briefs)) == (1, 1)
    assert world.scene().state == "none"
    assert not world.receiver.requests


def test_doctor_says_once_that_nothing_runs(teddy):
    found = findings(teddy)
    assert found.keys() == {"services"}
    assert "`teddy up`" in found["services"]


def test_doctor_names_the_one_service_that_is_silent(world, teddy):
    world.sweep(*set(Service) - {Service.DELIVERY})
    found = findings(teddy)
    assert found.keys() == {"delivery"}
    assert "`teddy serve delivery`" in found["delivery"]


def test_doctor_tells_a_broken_contract_from_a_refused_key(world, teddy):
    world.sweep()
    world.model.propose = lambda _: Reply(401, b'{"error": "a private remark"}')
    world.model.dream = lambda brief: draft(brief, run_id="another")

    found = findings(teddy, "")

    assert "HTTP 401" in found["ambient model"]
    assert "TEDDY_MODEL_API_KEY" in found["ambient model"]
    assert "private" not in found["ambient model"]
    assert "breaks the contract" in found["dreaming model"]


def test_doctor_gives_up_on_a_model_that_hangs(world, teddy):
    world.model.respond = lambda _: world.model.closing.wait() and Reply()
    assert "no answer in 1 s" in findings(teddy, "--wait 1")["ambient model"]


@pytest.mark.usefixtures("noon")
def test_doctor_fails_for_what_waits_on_an_operator(world, teddy):
    outcomes.unresolved(world)
    assert "`teddy resolve`" in findings(teddy)["integrity"]


@pytest.mark.parametrize(
    ("check", "variable", "value"),
    [
        ("settings", "TEDDY_SCENE_LEASE", "soon"),
        ("broker", "TEDDY_BROKER_URL", "redis://:hush@127.0.0.1:{port}/0"),
        ("database", "TEDDY_DATABASE_URL", "postgresql://teddy:hush@127.0.0.1:{port}/teddy"),
    ],
)
def test_doctor_names_the_setting_at_fault(world, teddy, monkeypatch, check, variable, value):
    world.sweep()
    monkeypatch.setenv(variable, value.format(port=free_port()))

    found = findings(teddy)

    assert found.keys() == {check}
    assert variable in found[check]
    assert "hush" not in found[check]


@pytest.mark.parametrize(
    ("variable", "fix"),
    [("TEDDY_DATABSE_URL", "Did you mean TEDDY_DATABASE_URL?"), ("TEDDY_X", "Unset it.")],
)
def test_doctor_warns_of_a_variable_that_is_no_setting(world, teddy, monkeypatch, variable, fix):
    world.sweep()
    monkeypatch.setenv(variable, "hush")
    monkeypatch.setenv("TEDDY_PLUGIN_WAIT", "1")

    done = teddy("doctor --no-probe")

    assert done.status == 0
    assert re.findall(r"(\w+) is no setting", done.out) == [variable]
    assert fix in done.out
    assert "hush" not in done.out


def test_doctor_finds_a_schema_that_was_never_migrated(world, teddy):
    world.execute(text("DELETE FROM alembic_version"))
    assert "teddy migrate" in findings(teddy)["schema"]
