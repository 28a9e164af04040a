"""Editing the lists of plugins in Hermes's `config.yaml`, with the owner's comments kept."""

import io
import re
from collections.abc import Callable
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from teddy.errors import TeddyError

NAME = "teddy"
_LISTS = ("enabled", "disabled")
_COMMENT = re.compile(r"#.*\S")
_OWN_LINE = re.compile(rf"^ *- +{NAME} +#.*|# added by teddy connect", re.MULTILINE)
"""Teddy's own comments, which may be lost. The first release wrote the second kind."""


def enabled(text: str) -> str:
    return _edited(text, on=True)


def forgotten(text: str) -> str:
    return _edited(text, on=False)


def _edited(text: str, *, on: bool) -> str:
    """Hermes reads the file with PyYAML, so that is what must find the change, and no other."""
    rest, lists = _meaning(text)
    meant = {key: value for key, value in lists.items() if key not in _LISTS}
    for key in _LISTS:
        names = [name for name in lists.get(key, []) if name != NAME]
        if on and key == "enabled":
            names = lists[key] if NAME in lists.get(key, []) else [NAME, *names]
        meant |= {key: names} if names else {}
    if meant == lists:
        return text
    try:
        edited = _round_trip(text, lambda config: _change(config, on=on))
    except YAMLError:
        edited = text
    comments = _COMMENT.findall(_OWN_LINE.sub("", text))
    if _meaning(edited) != (rest, meant) or not all(each in edited for each in comments):
        by_hand = f"add {NAME} to plugins.enabled" if on else f"take {NAME} out of plugins"
        raise TeddyError(f"cannot edit Hermes's config.yaml safely; {by_hand} by hand")
    return edited


def _change(config: Any, *, on: bool) -> None:
    if "plugins" not in config:
        config["plugins"] = CommentedMap()
    plugins = _filled(config, "plugins", CommentedMap())
    for key in _LISTS:
        if NAME in (plugins.get(key) or []) and not (on and key == "enabled"):
            _remove(plugins, key)
    if on and NAME not in (names := _filled(plugins, "enabled", CommentedSeq())):
        names.insert(0, NAME)


def _remove(plugins: Any, key: str) -> None:
    """The comments below an item belong to it in the library's eyes, and would go with it."""
    names = plugins[key]
    place = names.index(NAME)
    below = names.ca.items.get(place, [None])[0]
    del names[place]
    if not names:
        names.fa.set_flow_style()
    if below and (text := below.value.partition("\n")[2]):
        below.value = f"\n{text}"
        if names:
            names.ca.items.setdefault(max(place - 1, 0), [below, None, None, None])
        else:
            plugins.ca.items.setdefault(key, [None] * 4)[2] = below


def _filled(parent: Any, key: str, empty: Any) -> Any:
    """A new value stands on its key's line, where the comments that follow the key stay put."""
    if parent.get(key) is None:
        empty.fa.set_flow_style()
        parent[key] = empty
    return parent[key]


def _round_trip(text: str, change: Callable[[Any], None]) -> str:
    plain = text.removeprefix("\ufeff").replace("\r\n", "\n")
    _, indent, offset = load_yaml_guess_indent(plain)
    editor, written = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, 2**16
    editor.indent(sequence=indent or 2, offset=offset or 0)
    if (config := editor.load(plain)) is None:  # Nothing but comments, which no node would hold.
        config = {}
        written.write(plain + "\n" * (plain[-1:] not in ("", "\n")))
    change(config)
    editor.dump(config, written)
    return written.getvalue().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _meaning(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """All but `plugins`, and `plugins` without what is empty."""
    rest = yaml.safe_load(text) or {}
    plugins = rest.pop("plugins", None) or {}
    if not isinstance(plugins, dict) or not all(
        isinstance(plugins.get(key) or [], list) for key in _LISTS
    ):
        raise TeddyError("in Hermes's config.yaml, plugins.enabled and .disabled must be lists")
    return rest, {key: value for key, value in plugins.items() if value not in (None, [])}
