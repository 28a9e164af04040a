"""`teddy connect hermes` on a home that a test has made. Real Hermes is in test_hermes_gateway."""

import json
import os
import shutil
import sys
import tomllib
from datetime import UTC, datetime, timedelta

import psutil
import pytest
import yaml
from typer.testing import CliRunner

from teddy.errors import TeddyError
from teddy.operations import access, feeds, profiles
from teddy_cli import options
from teddy_cli.main import app
from tests.support.hermes_store import CHAT, HermesStore

MODEL_URL = "http://127.0.0.1:9/v1"
CONFIG = f"""\
# My own notes.
model: {{provider: custom, default: small, base_url: "{MODEL_URL}", api_key: "${{MY_KEY}}"}}
timezone: Europe/Berlin  # home
plugins:
  enabled:
    - weather
"""
UNASKED = ("--yes", "--no-test", "--chat", CHAT)

# Runs the unit as it is written, with no variables of Teddy's but those that it names.
SYSTEMCTL = """\
#!{python}
import os, pathlib, shlex, subprocess, sys
config = pathlib.Path(os.environ["XDG_CONFIG_HOME"])
with (config / "calls").open("a") as calls:
    print(*sys.argv[1:], file=calls)
if sys.argv[2] == "restart":
    lines = (config / "systemd/user/teddy.service").read_text().replace("%%", "%").splitlines()
    def words(key):
        return [w for line in lines if line.startswith(key) for w in shlex.split(line[len(key):])]
    variables = dict(word.split("=", 1) for word in words("Environment="))
    others = {{k: v for k, v in os.environ.items() if not k.startswith("TEDDY_")}}
    log = (config / "journal").open("w")
    up = subprocess.Popen(words("ExecStart="), env=others | variables, stdout=log, stderr=log)
    (config / "pid").write_text(str(up.pid))
"""


@pytest.fixture
def config(tmp_path):
    """The user's configuration folder, as the stand-in for systemd keeps it."""
    (folder := tmp_path / "100% config").mkdir()
    yield folder
    if (folder / "pid").exists():
        service = psutil.Process(int((folder / "pid").read_text()))
        for process in [*service.children(recursive=True), service]:
            process.kill()


@pytest.fixture
def home(tmp_path, embedded, sqlite_template, config, monkeypatch):
    (programs := tmp_path / "bin").mkdir()
    for name, text in {"hermes": "", "systemctl": SYSTEMCTL.format(python=sys.executable)}.items():
        (programs / name).write_text(text)
        (programs / name).chmod(0o755)
    embedded.home = tmp_path / "Teddy's 100% home"
    embedded.home.mkdir()
    shutil.copy(sqlite_template, embedded.home / "teddy.db")
    variables = {
        "PATH": programs,
        "XDG_CONFIG_HOME": config,
        "HERMES_HOME": tmp_path / "hermes",
        "TEDDY_HOME": embedded.home,
        "TEDDY_PORT": embedded.environment["TEDDY_PORT"],
    }
    for name in [name for name in os.environ if name.startswith(("TEDDY_", "HERMES_"))]:
        monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return make_home(tmp_path / "hermes")


def make_home(path):
    """Its conversations are too old to be imported, so that no service has to start."""
    with HermesStore(path, datetime.now(UTC) - timedelta(days=60)) as store:
        store.session(CHAT, display_name="Owner").talk("My tomato seedlings are wilting.")
        store.session("telegram:456", display_name="Guest").talk("Hello.")
        store.session("telegram:-9", chat_type="group").talk("Hello all.")
    (path / "config.yaml").write_text(CONFIG)
    (path / ".env").write_text("MY_KEY=key-of-hermes\n")
    return path


def connect(*flags, typing="", status=0):
    arguments = ["connect", "hermes", *map(str, flags)]
    result = CliRunner().invoke(app, arguments, input=typing, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def files(folder):
    return {
        file: file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file() and ".db" not in file.name
    }


def saved(home):
    return json.loads((home / "plugins" / "teddy" / "connection.json").read_text())


def followed(profile="default"):
    view = feeds.show(options.connect(), profile, "hermes")
    return view and view.feed


def shown(profile="default"):
    return profiles.show(options.connect(), profile)


def test_it_asks_says_what_it_will_change_and_changes_that(home, embedded):
    answers = ["3", "2", "Mars/Olympus", "", "", "n", "n", ""]

    said = connect(typing="".join(f"{answer}\n" for answer in answers))

    assert "2  telegram:123  Owner" in said
    assert "telegram:-9" not in said
    assert "key-of-hermes" not in said
    assert said.index("install the plugin") < said.index("Go ahead?")
    assert (followed().home, followed().chats) == (home, (CHAT,))
    assert shown().timezone == "Europe/Berlin"
    assert yaml.safe_load((home / "config.yaml").read_text())["plugins"] == {
        "enabled": ["teddy", "weather"]
    }
    settings = embedded.home / "teddy.toml"
    assert tomllib.loads(settings.read_text()) == {
        "model_url": MODEL_URL,
        "model": "small",
        "model_api_key": "key-of-hermes",
        "ambient_proposer": "embedded",
    }
    for secret in (settings, home / "plugins" / "teddy" / "connection.json"):
        assert secret.stat().st_mode & 0o077 == 0


def test_a_dry_run_and_a_no_change_nothing(home, embedded):
    before = files(home)

    assert "install the plugin" in connect(*UNASKED, "--dry-run")
    assert "Nothing was changed" in connect(*UNASKED[1:], typing="\n\n\nn\n", status=1)

    assert (files(home), followed()) == (before, None)
    assert not (embedded.home / "teddy.toml").exists()


def test_a_second_run_changes_nothing_but_mends_a_damaged_plugin(home, embedded):
    settings = embedded.home / "teddy.toml"
    connect(*UNASKED)
    before = files(home), settings.read_text(), followed()

    assert "nothing to change" in connect("--yes")
    (home / "plugins" / "teddy" / "owner.py").unlink()
    assert "update the plugin" in connect("--yes")

    assert (files(home), settings.read_text(), followed()) == before


def test_flags_stand_in_for_every_question_and_hermess_key_goes_to_no_other_server(home, embedded):
    elsewhere = "http://127.0.0.1:7/v1"
    flags = ["--timezone", "Asia/Tokyo", "--model-url", elsewhere, "--model", "big", "--days", 3]

    connect(*flags, "--chat", "none", "--no-service", "--profile", "mine", typing="y\n")

    assert shown("mine").timezone == "Asia/Tokyo"
    assert shown("mine").dreaming["channel"] is None
    assert (datetime.now(UTC) - followed("mine").since).days == 3
    assert tomllib.loads((embedded.home / "teddy.toml").read_text()) == {
        "model_url": elsewhere,
        "model": "big",
        "ambient_proposer": "embedded",
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--yes"], "say which chat is yours"),
        ([], "nobody answers"),
        (["--yes", "--chat", "telegram:-9"], "no direct chat"),
        ([*UNASKED, "--timezone", "CEST"], "no IANA time zone"),
        ([*UNASKED, "--model-url", "nonsense"], "see --model-url"),
        ([*UNASKED, "--hermes-profile", "work"], "no profile 'work'"),
        ([*UNASKED, "--home", "nowhere"], "no Hermes home"),
        ([*UNASKED, "--command", "nowhere/hermes"], "cannot find the program"),
        (["--yes", "--chat", "none", "--test"], "--test needs a chat"),
    ],
)
def test_what_cannot_work_is_refused_before_any_change(home, flags, cause):
    before = files(home)

    with pytest.raises(TeddyError, match=cause):
        connect(*flags)

    assert (files(home), followed()) == (before, None)


def test_undo_gives_back_both_homes_and_revokes_the_token(home, embedded):
    (embedded.home / "teddy.toml").write_text('scene_lease = "4h"\n')
    before = files(home)
    connect(*UNASKED)
    token = saved(home)["token"]
    assert access.grant_of_token(options.connect(), token)
    assert shown().dreaming["channel"]

    connect("--undo", "--yes")

    assert files(home) == before
    assert (embedded.home / "teddy.toml").read_text() == 'scene_lease = "4h"\n'
    assert (followed(), shown().dreaming["channel"]) == (None, None)
    assert access.grant_of_token(options.connect(), token) is None
    assert "nothing to change" in connect("--undo", "--yes")


def test_each_named_profile_gets_a_profile_and_a_token_of_its_own(home, embedded):
    work = make_home(home / "profiles" / "work")
    connect(*UNASKED)
    shutil.copytree(home / "plugins", work / "plugins")  # As when Hermes clones a profile.
    with pytest.raises(TeddyError, match="default is connected to"):
        connect(*UNASKED, "--hermes-profile", "work", "--profile", "default")

    said = connect(*UNASKED[1:], "--no-service", typing="work\n\n\n")

    assert "Which of Hermes's profiles (default, work)?" in said
    assert (followed().home, followed("work").home) == (home, work)
    assert access.grant_of_token(options.connect(), saved(work)["token"]).profile == "work"

    connect("--undo", "--yes", "--hermes-profile", "work")

    assert (followed().home, followed("work")) == (home, None)
    assert access.grant_of_token(options.connect(), saved(home)["token"])
    assert MODEL_URL in (embedded.home / "teddy.toml").read_text()


def test_the_unit_starts_teddy_which_shows_the_first_scene_and_undo_removes_it(home, config):
    unit = config / "systemd" / "user" / "teddy.service"

    said = connect(*UNASKED, "--service", "--days", 90)

    assert "Imported 1 new exchange." in said
    assert "location  garden" in said
    assert "teddy up" not in said
    assert "nothing to change" in connect(*UNASKED, "--service")
    connect("--undo", "--yes")
    assert not unit.exists()
    calls = (config / "calls").read_text().splitlines()
    assert [call for call in calls if "teddy.service" in call and "is-active" not in call] == [
        "--user enable teddy.service",
        "--user restart teddy.service",
        "--user disable --now teddy.service",
    ]


def test_a_unit_of_the_owners_own_is_left_alone(home, config):
    unit = config / "systemd" / "user" / "teddy.service"
    unit.parent.mkdir(parents=True)
    unit.write_text("[Service]\n")

    with pytest.raises(TeddyError, match="is your own"):
        connect(*UNASKED, "--service")
    connect("--undo", "--yes")

    assert unit.read_text() == "[Service]\n"


SOUL = """# Soul
<!-- Edit me. -->
Speak like an old sailor.
My API key is sk-4fTq9ZxLw0Yb7KpR2mVn9sJd
"""
ASKED = ("--no-test", "--no-service", "--chat", CHAT, "--timezone", "UTC", "--model", "small")


def voice():
    return profiles.show(options.connect(), "default").dreaming["instructions"]


@pytest.mark.parametrize(
    ("answer", "taken"), [("y", "# Soul\n\nSpeak like an old sailor."), ("n", "")]
)
def test_the_agents_soul_is_offered_as_the_voice(home, answer, taken):
    (home / "SOUL.md").write_text(SOUL)
    assert "Your chat model will see it." in connect(*ASKED, typing=f"{answer}\ny\n")
    assert voice() == taken
    assert "SOUL.md" not in connect(*ASKED[:-2])


def test_yes_alone_takes_no_voice_and_a_long_one_is_cut_with_a_word(home):
    (home / "SOUL.md").write_text("Speak like an old sailor. " * 200)
    assert "connect with --voice" in connect(*UNASKED)
    assert voice() == ""
    assert "longer than the 2,000 characters" in connect(*UNASKED, "--voice")
    assert voice() == ("Speak like an old sailor. " * 76).strip()


@pytest.mark.parametrize(
    "stock", ["# Persona\n\n<!--\nEdit me.\n-->\n", "You are Hermes Agent, made by Nous Research."]
)
def test_a_soul_that_nobody_wrote_in_is_not_offered(home, stock):
    (home / "SOUL.md").write_text(stock)
    assert "SOUL.md" not in connect(*UNASKED)
    with pytest.raises(TeddyError, match="no voice of your own"):
        connect(*UNASKED, "--voice")


def test_the_service_is_installed_and_removed_without_an_agent(home, config):
    def service(verb):
        return CliRunner().invoke(app, ["service", verb], catch_exceptions=False).stdout

    assert "Teddy is up at" in service("install")
    assert "The service is removed." in service("uninstall")
    assert not (config / "systemd" / "user" / "teddy.service").exists()
