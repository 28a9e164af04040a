"""Editing the lists of plugins in Hermes's `config.yaml` in place.

Loading and dumping would lose the owner's comments and layout. So the text is spliced, and a
splice is accepted only if the result loads as exactly the change that was meant.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from teddy.errors import TeddyError

NAME = "teddy"
_MARK = "  # added by teddy connect"


def enabled(text: str) -> str:
    return _listed(_unlisted(text, "disabled"), "enabled")


def forgotten(text: str) -> str:
    return _unlisted(_unlisted(text, "disabled"), "enabled")


def _listed(text: str, key: str) -> str:
    rest, lists = _meaning(text)
    if NAME in lists.get(key, []):
        return text
    meant = rest, lists | {key: [NAME, *lists.get(key, [])]}
    return _first_meaning(meant, _insertions(text, key), f"add {NAME} to plugins.{key}")


def _unlisted(text: str, key: str) -> str:
    rest, lists = _meaning(text)
    if NAME not in lists.get(key, []):
        return text
    others = [name for name in lists.pop(key) if name != NAME]
    meant = rest, lists | ({key: others} if others else {})
    return _first_meaning(meant, _removals(text, key), f"take {NAME} out of plugins.{key}")


def _insertions(text: str, key: str) -> Iterator[str]:
    newline = "\r\n" if "\r\n" in text else "\n"
    ended = text if text.endswith("\n") or text in ("", "\ufeff") else text + newline
    if not (section := re.search(r"^\ufeff?plugins *:", ended, re.MULTILINE)):
        yield f"{ended}plugins:{_MARK}{newline}  {key}: [{NAME}]{_MARK}{newline}"
        return
    entries = re.compile(rf"\b{key} *:").finditer(ended, section.end())
    places = [(entry, f"- {NAME}", NAME, f"[{NAME}]") for entry in entries]
    places += [(section, pair := f"{key}: [{NAME}]", pair, f"{{{pair}}}")]
    for found, line, item, whole in places:
        head, tail = ended[: found.end()], ended[found.end() :]
        if bracket := re.match(r"\s*[\[{]", tail):
            for comma in ("", ", "):
                yield head + bracket[0] + item + comma + tail[bracket.end() :]
        comment, _, below = tail.partition("\n")
        indents = re.findall(r"^( +)[^\s#]", below, re.MULTILINE)[:1]
        for indent in [*indents, "  "]:
            yield f"{head}{comment}\n{indent}{line}{_MARK}{newline}{below}"
        yield f"{head} {whole}{re.sub(r'^ *(null|~)', '', tail)}"


def _removals(text: str, key: str) -> Iterator[str]:
    """The widest first, so that what `_insertions` wrote goes whole."""
    name = rf"""["']?{NAME}["']?"""
    for pattern in (
        rf"plugins:{_MARK}\r?\n.*{_MARK}\r?\n",
        rf"(?m)^.*{_MARK}\r?\n",
        rf"(?<={{){key}: \[{NAME}\](, )?",
        rf"(?m)^ *- +{name} *\r?(\n|\Z)",
        rf"- +{name}|{name} *, *|, *{name}",
        name,
    ):
        for found in re.finditer(pattern, text):
            yield text[: found.start()] + text[found.end() :]


def _meaning(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """All but `plugins`, and `plugins` without what is empty."""
    rest = yaml.safe_load(text) or {}
    plugins = rest.pop("plugins", None) or {}
    if not isinstance(plugins, dict) or not all(
        isinstance(plugins.get(key) or [], list) for key in ("enabled", "disabled")
    ):
        raise TeddyError("in Hermes's config.yaml, plugins.enabled and .disabled must be lists")
    return rest, {key: value for key, value in plugins.items() if value not in (None, [])}


def _first_meaning(meant: object, candidates: Iterable[str], by_hand: str) -> str:
    for candidate in candidates:
        with suppress(yaml.YAMLError, TeddyError):
            if _meaning(candidate) == meant:
                return candidate
    raise TeddyError(f"cannot edit Hermes's config.yaml without rewriting it; {by_hand} by hand")
