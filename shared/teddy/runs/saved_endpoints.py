"""The endpoints that an admin has set in a browser. Each process takes them up as it goes."""

import os
from typing import Any, Literal

from sqlalchemy import select, update

from teddy.contracts.relay import SavedEndpoints
from teddy.db.database import Transaction
from teddy.runs.tables import switches
from teddy.runtime import Runtime
from teddy.settings import PREFIX, Settings

Which = Literal["model", "chat"]


def load(tx: Transaction) -> SavedEndpoints:
    return SavedEndpoints.model_validate_json(tx.scalars(select(switches.c.endpoints))[0] or "{}")


def save(tx: Transaction, saved: SavedEndpoints) -> None:
    tx.execute(update(switches).values(endpoints=saved.model_dump_json()))


def take_up(runtime: Runtime, tx: Transaction) -> None:
    if (saved := load(tx)) != runtime.saved:
        runtime.saved, runtime.settings = saved, with_saved(runtime.given, saved)


def with_saved(given: Settings, saved: SavedEndpoints) -> Settings:
    """A saved endpoint takes the place of the file's whole, so no key goes to another address."""
    changes: dict[str, Any] = {}
    if (model := saved.model) and not variables_of("model"):
        changes |= {"model_url": model.url, "model_api_key": model.key or None}
        changes |= {"model": model.model or "default", "model_headers": {}}
        if not (given.ambient_proposer or given.model_url):  # Scenes go on costing nothing.
            changes["ambient_proposer"] = "embedded"
    if (chat := saved.chat) and not variables_of("chat"):
        changes |= {"chat_url": chat.url, "chat_api_key": chat.key or None, "chat_headers": {}}
    chosen = {name: getattr(given, name) for name in given.model_fields_set}
    return Settings(**chosen | changes) if changes else given


def variables_of(which: Which) -> list[str]:
    """Those in the environment. With any of them, nothing that is saved counts."""
    names = (f"{PREFIX}{which.upper()}{end}" for end in ("_URL", "", "_API_KEY", "_HEADERS"))
    return [name for name in names if os.environ.get(name)]
