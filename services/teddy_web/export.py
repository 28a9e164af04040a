"""A profile's export as a download."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from fastapi.responses import StreamingResponse

from teddy.operations import exporting
from teddy.runtime import Runtime


def download(teddy: Runtime, name: str) -> StreamingResponse:
    """It is made first, in a file that has no name, so that a slow client holds no snapshot."""
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        exporting.stream(teddy, name, file)
        stack.pop_all()
    headers = {
        "Content-Disposition": 'attachment; filename="teddy-export.zip"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(_chunks(file), headers=headers, media_type="application/zip")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 18):
            yield chunk
