import os
from datetime import timedelta

import pytest

from teddy.errors import TeddyError
from teddy.settings import load_settings


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TEDDY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEDDY_HOME", str(tmp_path))
    return tmp_path / "teddy.toml"


def test_a_variable_wins_over_the_file(file, monkeypatch):
    file.write_text('port = 9000\nscene_lease = "30m"\nclaim_lifetime = 90')
    monkeypatch.setenv("TEDDY_PORT", "9001")
    monkeypatch.setenv("TEDDY_MODEL_URL", "")

    settings = load_settings()

    assert (settings.port, settings.model_url) == (9001, None)
    assert settings.scene_lease == timedelta(minutes=30)
    assert settings.claim_lifetime == timedelta(seconds=90)


@pytest.mark.parametrize(
    "saved",
    [b"\xef\xbb\xbfport = 9000\r\n", b'PORT = "9000"', b"TEDDY_PORT=9000 # as in a shell"],
)
def test_a_file_as_people_save_it_reads_the_same(file, saved):
    file.write_bytes(saved)

    assert load_settings().port == 9000


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"prot = 9000", "prot in .*teddy.toml: .*no such setting"),
        (b"port = 1\nPORT = 2", "port.* twice"),
        (b"scene_lease = 8h", "teddy.toml.*line 1"),
        ("port = 9000".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_wrong_file_names_the_cause(file, saved, cause):
    file.write_bytes(saved)

    with pytest.raises(TeddyError, match=cause):
        load_settings()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TEDDY_PORT", "http"),
        ("TEDDY_SCENE_LEASE", "soon"),
        ("TEDDY_SWEEP_INTERVAL", "0"),
        ("TEDDY_MODEL_URL", "localhost:11434"),
        ("TEDDY_MODEL_API_KEY", "hunter2\nmore"),
        ("TEDDY_AMBIENT_PROPOSER", "endpoint"),
        ("TEDDY_DATABASE_URL", "mysql://teddy:hunter2@localhost/teddy"),
        ("TEDDY_DATABASE_URL", "postgresql:hunter2"),
        ("TEDDY_BROKER_URL", "redis://:hunter2/x@localhost"),
    ],
)
def test_a_wrong_variable_is_named_and_its_value_is_not(monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(TeddyError, match=name) as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)
