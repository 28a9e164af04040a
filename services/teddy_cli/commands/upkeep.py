"""`download-encoder` and `probe`, which images and their orchestrators call."""

import time
from pathlib import Path
from typing import Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.output import say

app = typer.Typer()


@app.command()
def download_encoder(folder: Path) -> None:
    """Put the encoder in a folder, for an image or a machine with no network."""
    from teddy.models.encoder_files import BY_NAME, ENGLISH, download
    from teddy.settings import load_settings

    folder = folder.expanduser().absolute()
    for files in {ENGLISH, BY_NAME[load_settings().memory_encoder or "english"]}:
        download(folder, files)
    say(f"The encoder is in {folder}. Set TEDDY_ENCODER_DIR to that folder.")


@app.command()
def probe(
    within: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How recent its last answer must be.")
    ] = 180,
) -> None:
    """Exit with 1 unless the worker that keeps TEDDY_PROBE_FILE still takes and finishes work."""
    from teddy.settings import load_settings

    file = load_settings().probe_file
    if file is None:
        raise TeddyError("set TEDDY_PROBE_FILE, to the same file for the worker and its probe")
    if not file.is_file():
        raise TeddyError(f"the worker has not begun to consume: there is no file {file}")
    silence = time.time() - file.stat().st_mtime
    if silence > within:
        raise TeddyError(f"the worker has not answered for {silence:.0f} s")
    say("ok")
