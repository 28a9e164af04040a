import os
import socket
import subprocess
import sys

import pytest

from teddy.models.encoder_files import ENGLISH, TOKENIZER, EncoderUnavailable, download, locate

LOCATE = """
import sys
from teddy.models.encoder_files import EncoderUnavailable, locate
try:
    print(locate(None))
except EncoderUnavailable as error:
    sys.exit(str(error))
assert not {"numpy", "onnxruntime"} & set(sys.modules)
"""


def locate_in_a_new_process(**variables):
    """The hub's client reads its variables once, as it is imported."""
    command = [sys.executable, "-c", LOCATE]
    environment = os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


@pytest.fixture
def no_network():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "no_proxy": "127.0.0.1"}


@pytest.fixture
def folder(tmp_path):
    download(tmp_path / "encoder")
    return tmp_path / "encoder"


def test_a_downloaded_folder_stands_alone(folder):
    assert locate(folder) == folder
    assert not any(path.is_symlink() for path in folder.rglob("*"))


@pytest.mark.parametrize("name", [ENGLISH.model, TOKENIZER])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(EncoderUnavailable, match=f"has no readable {name}"):
        locate(folder)


@pytest.mark.parametrize("name", [ENGLISH.model, TOKENIZER])
def test_another_models_file_is_refused(folder, name):
    (folder / name).write_bytes(b"another model")
    with pytest.raises(EncoderUnavailable, match=f"{name} that is damaged or another model's"):
        locate(folder)


def test_a_folder_that_cannot_be_filled_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(EncoderUnavailable, match=r"Cannot write the encoder to .*taken"):
        download(tmp_path / "taken")


def test_a_cached_encoder_needs_no_network_and_loads_no_runtime(no_network):
    cached = locate(None)
    result = locate_in_a_new_process(**no_network)
    assert (result.returncode, result.stdout.strip()) == (0, str(cached))


@pytest.mark.parametrize("offline", ["0", "1"])
def test_no_network_and_no_cache_gives_one_line_that_says_what_to_do(tmp_path, no_network, offline):
    result = locate_in_a_new_process(
        HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE=offline, **no_network
    )
    (line,) = result.stderr.splitlines()
    assert line.startswith("Cannot fetch the encoder")
    assert "TEDDY_ENCODER_DIR" in line
