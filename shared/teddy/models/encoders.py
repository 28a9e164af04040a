"""The encoders that a process has loaded: each once, at its first use."""

import time
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from teddy.logs import log
from teddy.models import encoder_files
from teddy.models.encoder_files import BY_NAME, EncoderUnavailable, Files
from teddy.settings import Settings

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

_LOOK_AGAIN_SECONDS = {False: 30, True: 600}
"""After a failure, by whether it had tried the network."""

_loading = Lock()
_found: dict[tuple[Path | None, Files], Path] = {}
_missing_until: dict[tuple[Path | None, Files, bool], float] = {}


def for_memory(
    settings: Settings, files: Files | None = None, *, fetch: bool = False
) -> "Encoder | None":
    """None without its files. Only with `fetch` may it wait for a download."""
    files = files or BY_NAME[settings.memory_encoder or "english"]
    folder = _folder(settings.encoder_dir, files, fetch)
    return loaded(folder, files) if folder else None


def fetched(settings: Settings, files: Files) -> bool:
    """Whether its files are here, after a download if need be."""
    return _folder(settings.encoder_dir, files, fetch=True) is not None


def at_hand(settings: Settings, files: Files) -> bool:
    """Whether its files are on this machine. It reads none of them."""
    folder = encoder_files.place(settings.encoder_dir, files)
    return all((folder / name).is_file() for name in files.sha256)


def loaded(folder: Path, files: Files) -> "Encoder":
    """The folder has been verified."""
    with _loading:
        return _load(folder, files)


@lru_cache(maxsize=len(BY_NAME))
def _load(folder: Path, files: Files) -> "Encoder":
    from teddy.models.encoder import Encoder  # It loads ONNX Runtime.

    return Encoder(folder, files)


def _folder(named: Path | None, files: Files, fetch: bool) -> Path | None:
    if known := _found.get((named, files)):
        return known
    if time.monotonic() < _missing_until.get((named, files, fetch), 0):
        return None
    try:
        found = (encoder_files.locate if fetch else encoder_files.local)(named, files)
    except EncoderUnavailable as error:
        log.warning("an encoder is missing", extra={"advice": str(error)})
        found = None
    if found:
        _found[named, files] = found
    else:
        _missing_until[named, files, fetch] = (
            time.monotonic() + _LOOK_AGAIN_SECONDS[fetch and not named]
        )
    return found
