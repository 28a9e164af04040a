"""The folder that holds one installation's files, all private to their owner."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from sqlalchemy import URL, make_url

from teddy.settings import Settings


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(file: Path) -> Path:
    """Also one that a copy or a sync program has left open to others."""
    private_folder(file.parent)
    if not file.exists():
        file.touch(mode=0o600)
    elif (found := file.stat()).st_mode & 0o077 and found.st_uid == os.geteuid():
        with suppress(OSError):  # A secret may be mounted read-only.
            file.chmod(0o600)
    return file


@contextmanager
def private_draft(file: Path) -> Iterator[IO[bytes]]:
    """What is written takes the file's place at the end, once it is whole and on the disk."""
    file = file.resolve()
    draft = private_folder(file.parent) / f".{file.name}.partial"
    draft.unlink(missing_ok=True)
    nameless = _nameless_file(file.parent)
    try:
        with os.fdopen(nameless, "wb") if nameless else private_file(draft).open("wb") as written:
            yield written
            written.flush()
            os.fsync(written.fileno())
            if nameless:  # Only with a folder's descriptor does `link` follow the link in /proc.
                os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> int | None:
    """Even a kill leaves nothing of it. Only Linux can give one a name later, on most disks."""
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


def database_url(settings: Settings) -> str:
    """SQLite gives its log the mode of the database, so the file is made here, and made private."""
    if not settings.database_url:
        file = private_file(settings.home / "teddy.db")
        return URL.create("sqlite", database=str(file)).render_as_string()
    url = settings.database_url.get_secret_value()
    named = url.startswith("sqlite") and make_url(url).database
    if named and Path(named).parent.is_dir():
        private_file(Path(named))
    return url


def admin_token(settings: Settings) -> str:
    """The configured token, or else the one that was made at the first start."""
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    file = private_file(settings.home / "admin-token")
    if not file.read_text().strip():
        file.write_text(secrets.token_urlsafe(32) + "\n")
    return file.read_text().strip()
