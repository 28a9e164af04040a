"""Finds the encoder's files, in a folder that the user names or in the Hugging Face cache."""

import hashlib
import shutil
from contextlib import nullcontext
from pathlib import Path

from teddy.errors import TeddyError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"

# The trained weights mean something only on top of exactly these bytes.
_SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_WANTED = f"{TOKENIZER} and {MODEL} from https://huggingface.co/{REPOSITORY}/tree/{REVISION}"
_PROBE_SECONDS = 10


class EncoderUnavailable(TeddyError):
    """The encoder's files are missing or are another model's, and cannot be fetched."""


def locate(folder: Path | None, *, progress: bool = False) -> Path:
    """The folder that holds the encoder. Only a first call with no folder uses the network."""
    if folder is None:
        return _cached(progress)
    if fault := _fault(folder):
        raise EncoderUnavailable(f"The encoder folder {folder} {fault}: put {_WANTED} in it")
    return folder


def download(into: Path) -> None:
    """Fill a folder that `locate` accepts, for an image or a machine with no network."""
    cached = _cached(progress=True)
    try:
        for name in _SHA256:
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(cached / name, into / name)
    except OSError as error:
        raise EncoderUnavailable(f"Cannot write the encoder to {into}: {_why(error)}") from error


def _fault(folder: Path) -> str | None:
    for name, expected in _SHA256.items():
        try:
            with (folder / name).open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            return f"has no readable {name} ({_why(error)})"
        if found != expected:
            return f"holds a {name} that is damaged or another model's"
    return None


def _cached(progress: bool) -> Path:
    # Imported late: a process that is given a folder saves the hub client's memory.
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(REPOSITORY, TOKENIZER, revision=REVISION)
    if isinstance(tokenizer, str) and not _fault(Path(tokenizer).parent):
        return Path(tokenizer).parent
    folder = _fetch(progress)
    if fault := _fault(folder):
        raise EncoderUnavailable(
            f"The model hub's copy in {folder} {fault}: "
            f"put {_WANTED} in a folder and set TEDDY_ENCODER_DIR to it"
        )
    return folder


def _fetch(progress: bool) -> Path:
    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        # A download retries for minutes when there is no network; this one request does not.
        url = hf_hub_url(REPOSITORY, MODEL, revision=REVISION)
        get_hf_file_metadata(url, token=False, timeout=_PROBE_SECONDS)
        with nullcontext() if progress else disable_progress_bars():
            paths = {
                name: hf_hub_download(
                    REPOSITORY, name, revision=REVISION, token=False, force_download=True
                )
                for name in _SHA256
            }
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise EncoderUnavailable(
            f"Cannot fetch the encoder, 24 MB ({_why(error)}): try again with a network, "
            f"or put {_WANTED} in a folder and set TEDDY_ENCODER_DIR to it"
        ) from error
    return Path(paths[TOKENIZER]).parent


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or type(error).__name__
