"""Mistyped variables. No service refuses one: Kubernetes, for one, sets `TEDDY_*` names itself."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from teddy.settings import PREFIX, Settings
from teddy_cli.doctor.checks import Check, warning

_SETTINGS = [name.upper() for name in Settings.model_fields]
_OF_CLIENTS = ("PLUGIN_WAIT", "URL", "TOKEN")


def unknown(variables: Iterable[str]) -> Iterator[Check]:
    for variable in sorted(variables):
        name = variable.upper().removeprefix(PREFIX)
        if variable.upper().startswith(PREFIX) and name not in (*_SETTINGS, *_OF_CLIENTS):
            near = get_close_matches(name, _SETTINGS, n=1)
            fix = f"Did you mean {PREFIX}{near[0]}?" if near else "Unset it."
            yield warning("variables", f"{variable} is no setting, and has no effect", fix)
