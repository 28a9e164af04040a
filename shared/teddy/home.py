"""The folder that holds one installation's files, all private to their owner."""

import secrets
from pathlib import Path

from teddy.settings import Settings


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(file: Path) -> Path:
    private_folder(file.parent)
    if not file.exists():
        file.touch(mode=0o600)
    return file


def database_url(settings: Settings) -> str:
    if settings.database_url:
        return settings.database_url.get_secret_value()
    return f"sqlite:///{private_file(settings.home / 'teddy.db')}"


def admin_token(settings: Settings) -> str:
    """The configured token, or else the one that was made at the first start."""
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    file = private_file(settings.home / "admin-token")
    if not file.read_text().strip():
        file.write_text(secrets.token_urlsafe(32) + "\n")
    return file.read_text().strip()
