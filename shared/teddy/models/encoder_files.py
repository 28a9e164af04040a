"""Finds an encoder's files, in a folder that the user names or in the Hugging Face cache."""

import hashlib
import shutil
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from teddy.errors import TeddyError

TOKENIZER = "tokenizer.json"

_MINILM_MODEL = "onnx/model_quantized.onnx"
_PROBE_SECONDS = 10


class EncoderUnavailable(TeddyError):
    """The encoder's files are missing or are another model's, and cannot be fetched."""


@dataclass(frozen=True, eq=False)
class Files:
    name: str
    tag: int
    """Opens each of its vectors. Other weights need another tag."""
    repository: str
    revision: str
    model: str
    sha256: dict[str, str]
    """Trained weights and stored vectors mean something only on top of exactly these bytes."""
    megabytes: int
    word_table: tuple[int, int, str]
    """Where the word vectors start in the model's file, how many there are, and their type."""
    subfolder: str = ""
    """Its place within TEDDY_ENCODER_DIR."""

    @property
    def wanted(self) -> str:
        source = f"https://huggingface.co/{self.repository}/tree/{self.revision}"
        return f"{TOKENIZER} and {self.model} from {source}"

    @property
    def advice(self) -> str:
        if self.subfolder:
            return f"put {self.wanted} in the folder {self.subfolder} within TEDDY_ENCODER_DIR"
        return f"put {self.wanted} in a folder and set TEDDY_ENCODER_DIR to it"


ENGLISH = Files(
    name="english",
    tag=1,
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    model=_MINILM_MODEL,
    sha256={
        TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        _MINILM_MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
    megabytes=24,
    word_table=(288_599, 30_522, "u1"),
)
MULTILINGUAL = Files(
    name="multilingual",
    tag=2,
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    model="model.safetensors",
    sha256={
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    word_table=(819_136, 250_037, "<f4"),
    subfolder="multilingual",
)
BY_NAME = {files.name: files for files in (ENGLISH, MULTILINGUAL)}


def locate(folder: Path | None, files: Files = ENGLISH, *, progress: bool = False) -> Path:
    """The folder that holds the encoder. Only a first call with no folder uses the network."""
    found = place(folder, files)
    if not (fault := _fault(found, files)):
        return found
    if folder:
        raise EncoderUnavailable(f"The encoder folder {found} {fault}: put {files.wanted} in it")
    found = _fetch(files, progress)
    if fault := _fault(found, files):
        raise EncoderUnavailable(f"The model hub's copy in {found} {fault}: {files.advice}")
    return found


def local(folder: Path | None, files: Files) -> Path | None:
    """Like `locate`, but it never uses the network."""
    found = place(folder, files)
    return None if _fault(found, files) else found


def place(folder: Path | None, files: Files) -> Path:
    """Where the files belong, whether or not they are there."""
    if folder:
        return folder / files.subfolder
    # Imported late, and no more than this: the hub's client takes time and memory.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = f"models/{files.repository}".replace("/", "--")
    return Path(HF_HUB_CACHE, repository, "snapshots", files.revision)


def download(into: Path, files: Files = ENGLISH) -> None:
    """Fill a folder that `locate` accepts, for an image or a machine with no network."""
    cached, target = locate(None, files, progress=True), place(into, files)
    try:
        for name in files.sha256:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(cached / name, target / name)
    except OSError as error:
        raise EncoderUnavailable(f"Cannot write the encoder to {into}: {_why(error)}") from error


def _fault(folder: Path, files: Files) -> str | None:
    for name, expected in files.sha256.items():
        try:
            with (folder / name).open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            return f"has no readable {name} ({_why(error)})"
        if found != expected:
            return f"holds a {name} that is damaged or another model's"
    return None


def _fetch(files: Files, progress: bool) -> Path:
    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    repository, revision = files.repository, files.revision
    try:
        # A download retries for minutes when there is no network; this one request does not.
        url = hf_hub_url(repository, files.model, revision=revision)
        get_hf_file_metadata(url, token=False, timeout=_PROBE_SECONDS)
        with nullcontext() if progress else disable_progress_bars():
            paths = {
                name: hf_hub_download(
                    repository, name, revision=revision, token=False, force_download=True
                )
                for name in files.sha256
            }
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise EncoderUnavailable(
            f"Cannot fetch the encoder, {files.megabytes} MB ({_why(error)}): "
            f"try again with a network, or {files.advice}"
        ) from error
    return Path(paths[TOKENIZER]).parent


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or type(error).__name__
