"""Dreaming's model, written into a marked block of `teddy.toml`."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from teddy.agents.changes import Change, replace, text_of
from teddy.agents.home import Endpoint
from teddy.settings import Settings

_MARKED = """\
# Written by `teddy connect {agent}`, whose --undo removes it up to the end mark.
{lines}# End of what `teddy connect {agent}` wrote.
"""
_BLOCK = re.compile(
    r"# Written by `teddy connect \w+`, whose --undo removes it up to the end mark\."
    r".*?# End of what `teddy connect \w+` wrote\.\r?\n?",
    re.DOTALL,
)
_SETTING = r"(?m)^(?:model_url|model|model_api_key|ambient_proposer) *=.*\n"


def saving(settings: Settings, endpoint: Endpoint, agent: str) -> Iterator[Change]:
    """A setting that the owner has made elsewhere in the file stands."""
    file = _file(settings)
    present = text_of(file)
    rest = _without_block(present)
    values = {
        "model_url": endpoint.url,
        "model": endpoint.model,
        "model_api_key": endpoint.key,
        "ambient_proposer": "embedded",
    }
    lines = [
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in values.items()
        if value and not _sets(rest, name)
    ]
    if (block := _MARKED.format(agent=agent, lines="".join(lines))) not in present:
        text = f"{rest}\n{block}" if rest and not rest.endswith("\n") else rest + block
        with_key = ", with its key," if endpoint.key else ""
        yield Change(
            f"save {endpoint}{with_key} in {file}, for Dreaming alone to send excerpts to",
            lambda: replace(file, text, private=True),
        )


def forgetting(settings: Settings) -> Iterator[Change]:
    file = _file(settings)
    if (rest := _without_block(present := text_of(file))) != present:
        yield Change(
            f"take Dreaming's model out of {file}",
            lambda: replace(file, rest) if rest else file.unlink(),
        )


def is_the_owners(settings: Settings) -> bool:
    """Whether the model was chosen by some other way than connecting."""
    rest = _without_block(text_of(_file(settings)))
    return bool(os.environ.get("TEDDY_MODEL_URL")) or _sets(rest, "model_url")


def _without_block(text: str) -> str:
    """What the owner has added inside it stays."""
    return _BLOCK.sub(
        lambda block: re.sub(_SETTING, "", "".join(block[0].splitlines(True)[1:-1])), text
    )


def _sets(text: str, name: str) -> bool:
    spelled = name.replace("_", "[-_]")
    return bool(re.search(rf"""(?im)^[\s\ufeff]*["']?(teddy[-_])?{spelled}["']?\s*=""", text))


def _file(settings: Settings) -> Path:
    return settings.home / "teddy.toml"
