"""Advice on a page. Each command in it becomes a button or a link, or else works as it is shown."""

import os
import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup, escape

from teddy.contracts.access import Grant, Scope
from teddy_web.dashboard.fields import FIELDS


class _Control(NamedTuple):
    label: str
    path: str
    """Under the profile's own, unless it starts with a slash."""
    scope: Scope = Scope.CONTROL
    is_button: bool = False


_CONTROLS = {
    "teddy resume": _Control("Resume", "resume", is_button=True),
    "teddy resume --all": _Control("Resume all", "/fleet/resume", is_button=True),
    "teddy run ambient": _Control("Make the scene now", "runs/ambient", is_button=True),
    "teddy run memory": _Control("Read now", "runs/memory", is_button=True),
    "teddy channel test": _Control("Send a test message", "channel/test", is_button=True),
    "teddy resolve": _Control("your decision", "#dreaming"),
    "teddy status": _Control("the overview", "", Scope.STATUS),
    "teddy journal": _Control("the journal", "journal", Scope.RECALL),
    "dreaming.channel": _Control("the channel", "settings#channel"),
    "teddy profile": _Control("the first steps", "start"),
    "teddy profile dreaming.writer=embedded": _Control("the embedded writer", "settings#writer"),
    "teddy profile dreaming.rehearse=false": _Control("a setting", "settings#writer"),
    **{key: _Control(f"“{field.label}”", f"settings#{key}") for key, field in FIELDS.items()},
}
_OF_NO_PROFILE = re.compile(r"teddy (doctor|validate|model|open|up|migrate|restore)\b|.* --all")


def advice(text: str, visitor: Grant | None, profile: str | None) -> Markup:
    shown = Markup()
    for place, part in enumerate(text.split("`")):
        opens_a_sentence = not shown or shown.endswith(". ")
        shown += _code(part, visitor, profile, opens_a_sentence) if place % 2 else escape(part)
    return shown


def command(typed: str, profile: str | None = None) -> str:
    """As it must be typed where Teddy runs."""
    return _program() + _for_profile(typed, profile).removeprefix("teddy")


def _for_profile(typed: str, profile: str | None) -> str:
    is_general = profile is None or _OF_NO_PROFILE.match(typed)
    return typed if is_general else f"{typed} --profile {profile}"


def _code(code: str, visitor: Grant | None, profile: str | None, opens_a_sentence: bool) -> Markup:
    control = _CONTROLS.get(code)
    whose = None if control and control.path.startswith("/") else profile
    if not (control and visitor and control.scope in visitor.scopes and visitor.reaches(whose)):
        if code.split()[:1] != ["teddy"]:
            return Markup("<code>{}</code>").format(code)
        if visitor and not visitor.admin:
            plain = _for_profile(code, profile)
            return Markup("<code>{}</code> (ask whoever runs Teddy)").format(plain)
        return Markup("<code>{}</code>").format(command(code, profile))
    label, path = control.label, control.path
    if whose:
        path = f"/profiles/{whose}{'/' if path[:1].isalpha() else ''}{path}"
    if control.is_button:
        return Markup('<button form="act" formaction="{}">{}</button>').format(path, label)
    label = label[0].upper() + label[1:] if opens_a_sentence else label
    return Markup('<a href="{}">{}</a>').format(path, label)


@cache
def _program() -> str:
    """`scripts/run` puts no `teddy` on the PATH."""
    own, found = Path(sys.executable).with_name("teddy"), shutil.which("teddy")
    is_on_the_path = not own.exists() or (found and own.samefile(found))
    program = "teddy" if is_on_the_path else shlex.quote(str(own))
    if "TEDDY_HOME" in os.environ and "TEDDY_DATABASE_URL" not in os.environ:
        return f"TEDDY_HOME={shlex.quote(os.environ['TEDDY_HOME'])} {program}"
    return program
