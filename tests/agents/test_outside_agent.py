"""An agent that is registered from outside the package is served like a built-in one."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import update

from teddy.agents import registry
from teddy.contracts.feeds import Feed
from teddy.conversations import tables
from teddy.errors import Conflict, NotFound, TeddyError
from teddy.operations import backups, feeds, forgetting, profiles, status
from teddy.operations.validation import validate
from teddy.queues import Service
from teddy_cli import import_report
from teddy_intake.watcher import Watcher
from tests.agents import toy
from tests.support.hermes_store import CHAT, HermesStore
from tests.support.web import client


@pytest.fixture
def registered():
    registry.register(toy.AGENT)
    yield
    if "toy" in registry.known():
        registry.unregister("toy")


@pytest.fixture
def home(world, tmp_path, registered):
    """The toy's. The profile follows it and a Hermes home, and each has had one exchange."""
    with HermesStore(tmp_path / "hermes", world.now) as hermes:
        hermes.session().talk("The tap drips.")
        feeds.follow(world.runtime, "default", Feed(home=hermes.home, chats=[CHAT]), "hermes")
    feeds.follow(world.runtime, "default", Feed(home=tmp_path / "toy", chats=[toy.CHAT]), "toy")
    talk(tmp_path / "toy", "The radio hums.", world.now)
    world.sweep(Service.INTAKE)
    return tmp_path / "toy"


def talk(home, question, at):
    toy.write(home, "user", question, at)
    toy.write(home, "assistant", "I see.", at)


def asked(world):
    return sorted(row.user_text for row in world.rows(tables.sources))


def channel(home, **more):
    return {"kind": "toy", "home": str(home), "chats": [toy.CHAT], **more}


def test_it_is_followed_and_watched_beside_hermes(world, home):
    assert asked(world) == ["The radio hums.", "The tap drips."]
    watcher = Watcher(world.runtime)
    watcher.sweep()
    watcher.look()
    talk(home, "It stopped.", world.now)
    watcher.look()
    assert asked(world) == ["It stopped.", "The radio hums.", "The tap drips."]

    assert feeds.unfollow(world.runtime, "default", "toy")
    assert list(feeds.followed(world.runtime, "default")) == ["hermes"]


def test_status_shows_its_trouble_alone(world, home):
    (home / "said.toy").unlink()
    world.sweep(Service.INTAKE)

    present = status.profile_status(world.runtime, "default")
    sentence = "Toy's store is unavailable: it is not where it was."
    assert present.feeds["hermes"].waiting is None
    assert present.intake == present.feeds["toy"]
    assert (present.intake.waiting.reason, present.intake.waiting.meaning) == (
        "store_absent",
        sentence,
    )
    assert [each.meaning for each in status.fleet(world.runtime).attention] == [sentence]


def test_the_profile_opens_and_status_says_so_when_its_package_is_gone(world, home):
    world.enable_dreaming(channel=channel(home))
    registry.unregister("toy")
    world.clock.advance("1h")
    world.sweep(Service.INTAKE)
    present = status.profile_status(world.runtime, "default")
    assert present.feeds["hermes"].waiting is None
    assert "toy, an agent that this Teddy does not know" in present.intake.waiting.meaning
    assert profiles.show(world.runtime, "default").dreaming["channel"]["kind"] == "toy"
    with pytest.raises(TeddyError, match="no such channel or agent"):
        world.enable_dreaming("other", channel=channel(home))


def test_dreaming_sends_through_it_and_its_mirror_confirms(world, home):
    world.enable_dreaming(channel=channel(home), idle_for=0)
    run_id = world.dream().run_id
    route, text = (home / "sent").read_text().split(" ", 1)
    assert (route, world.item(run_id).category) == (toy.CHAT, "pending")

    toy.write(home, "delivery", text, world.now)
    world.sweep()
    assert world.item(run_id).category == "delivered"


def test_a_send_that_never_ends_is_timed_out_and_not_repeated(world, home, monkeypatch):
    monkeypatch.setattr("teddy_delivery.channels.agent.GRACE_SECONDS", 0)
    world.restart(send_timeout=0.05)
    world.enable_dreaming(channel=channel(home), idle_for=0, confirm_within="1h")
    (home / "stuck").touch()
    run_id = world.dream().run_id
    assert world.item(run_id).category == "pending"

    (home / "sent").unlink()
    world.clock.advance("61m")
    world.sweep()
    assert world.item(run_id).category == "timed_out"
    assert not (home / "sent").exists()


def test_its_channel_is_checked_and_shown_without_its_address(world, home):
    with pytest.raises(TeddyError, match=r"dreaming\.channel\.toy\.command: .* named toy"):
        world.enable_dreaming(channel=channel(home, command="/bin/sh"))
    shown = world.enable_dreaming(channel=channel(home)).dreaming["channel"]
    assert shown == {"kind": "toy", "platforms": "toychat"}


def test_what_is_forgotten_is_not_read_again(world, home):
    world.clock.advance("1m")
    forgetting.forget(world.runtime, "default")
    world.execute(update(tables.feeds).values(cursor=None))
    world.clock.advance("10m")
    talk(home, "A new start.", world.now)
    world.sweep(Service.INTAKE)
    assert asked(world) == ["A new start."]

    profiles.delete(world.runtime, "default")
    assert world.rows(tables.feeds) == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_backup_keeps_its_feed_and_channel(world, home, blank):
    world.enable_dreaming(channel=channel(home))
    backups.stream(world.runtime, file := io.BytesIO())
    blank.clock.now = world.now
    backups.restore(blank.runtime, file)

    assert blank.rows(tables.feeds) == world.rows(tables.feeds)
    assert profiles.show(blank.runtime, "default").dreaming["channel"]["kind"] == "toy"
    assert validate(blank.runtime).findings == []
    talk(home, "It stopped.", world.now)
    blank.sweep(Service.INTAKE)
    assert asked(blank) == ["It stopped.", "The radio hums.", "The tap drips."]


def test_its_home_is_imported(world, tmp_path, registered):
    talk(tmp_path / "toy", "The radio hums.", world.now)
    report = import_report.import_path(world.runtime, "default", tmp_path / "toy")
    assert (report.format, report.chats, asked(world)) == ("toy", [toy.CHAT], ["The radio hums."])


def test_its_feed_has_routes_and_the_plain_route_is_hermess(world, home):
    web, path = client(world), "/v1/profiles/default"
    assert list(web.get(f"{path}/feeds").json()) == ["hermes", "toy"]
    assert web.delete(f"{path}/feeds/hermes").status_code == 204
    assert web.put(f"{path}/feeds/toy", json={"home": "/moved"}).json()["feed"]["home"] == "/moved"
    assert list(web.get(f"{path}/feeds").json()) == ["toy"]
    assert web.put(f"{path}/feeds/other", json={"home": "/moved"}).status_code == 404


def test_a_name_is_registered_once(registered):
    with pytest.raises(Conflict):
        registry.register(toy.Toy())
    with pytest.raises(NotFound, match="hermes, openclaw, toy"):
        registry.get("other")


def test_an_entry_point_gives_it_a_connect_command_and_a_broken_one_harms_no_other(tmp_path):
    package = tmp_path / "toy-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        "[teddy.agents]\nbroken = missing:AGENT\ntoy = tests.agents.toy:AGENT\n"
    )
    (home := tmp_path / "toy").mkdir()
    (home / "plugin").write_text("default")
    paths = [tmp_path, Path(__file__).parents[2], *filter(None, sys.path)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths)), "TEDDY_HOME": str(tmp_path)}

    def connect(*flags):
        command = [sys.executable, "-m", "teddy_cli", "connect", "toy", "--home", home, "--yes"]
        done = subprocess.run([*command, *flags], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "the agent missing:AGENT is left out" in done.stderr
        return done.stdout

    assert "`toy restart` unloads the plugin" in connect("--undo")
    assert not (home / "plugin").exists()
    planned = connect("--dry-run", "--timezone", "UTC")
    assert f"Connecting Toy in {home}" in planned
    assert "install the toy's plugin" in planned
