"""A change is told before it is made."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple


class Change(NamedTuple):
    description: str
    make: Callable[[], object]


def text_of(file: Path) -> str:
    """With its line ends as they are, and empty if there is no such file."""
    return file.read_bytes().decode(errors="surrogateescape") if file.exists() else ""


def replace(file: Path, text: str, *, private: bool = False) -> None:
    """All at once and through any link. A new file is private; another keeps its mode."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
        try:
            draft.write(text.encode(errors="surrogateescape"))
            draft.flush()
            os.fsync(draft.fileno())
            if file.exists() and not private:
                shutil.copymode(file, draft.name)
            Path(draft.name).replace(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
