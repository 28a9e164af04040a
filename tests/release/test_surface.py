"""A program that was written against release a9aca84 keeps working."""

import subprocess
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import pytest
from pydantic import create_model

from tests.release import surface

RECORD = surface.parse((Path(__file__).parent / "a9aca84.txt").read_text())


def test_all_that_the_release_offered_is_still_offered():
    # In a process of its own, since the Celery apps keep the first settings that they read.
    printed = subprocess.check_output([sys.executable, surface.__file__], text=True)
    assert list(surface.breaches(RECORD, surface.parse(printed))) == []


def breaches(old, new):
    return list(surface.breaches(*(dict(surface.described("f", each)) for each in (old, new))))


@pytest.mark.parametrize(
    ("later", "breach"),
    [
        (lambda a, b=1, d=2, *, c=3, e=4: 0, None),
        (lambda a=0, b=1, c=3: 0, None),
        (lambda a, b=1: 0, "has lost c"),
        (lambda a, renamed=1, *, c=3: 0, "has lost b"),
        (lambda a, d=2, b=1, *, c=3: 0, "takes a d b in place of a b"),
        (lambda a, *, b=1, c=3: 0, "takes a in place of a b"),
        (lambda a, b, *, c=3: 0, "now requires b"),
        (lambda a, b=1, *, c=3, d: 0, "now requires d"),
        (None, "is gone"),
    ],
)
def test_a_function_may_only_gain_optional_parameters(later, breach):
    found = breaches(lambda a, b=1, *, c=3: 0, later)
    assert found[:1] == ([f"call f {breach}"] if breach else [])


def test_a_model_may_only_gain_optional_fields():
    old = create_model("Old", a=int)
    assert breaches(old, create_model("New", a=int, b=(int, 0))) == []
    assert breaches(old, create_model("New", a=int, b=int)) == ["fields f now requires b"]
    assert breaches(old, create_model("New")) == ["fields f has lost a"]


def test_an_enum_keeps_its_names_and_values():
    old = StrEnum("Old", {"A": "a"})
    assert breaches(old, StrEnum("New", {"B": "b", "A": "a"})) == []
    assert breaches(old, StrEnum("New", {"A": "other"})) == ["enum f has lost A=a"]


def test_a_class_keeps_its_methods():
    @dataclass
    class Old:
        a: int

        def shown(self): ...

    @dataclass
    class New:
        a: int

    assert breaches(Old, New) == ["attributes f has lost shown", "call f.shown is gone"]


def test_a_lost_route_flag_or_reply_field_is_a_breach():
    old = surface.parse("route GET /a:\nflags teddy up: --x --y=\nreply GET /b 200: c d")
    new = surface.parse("flags teddy up: --x --y\nreply GET /b 200: d e")
    assert list(surface.breaches(old, new)) == [
        "route GET /a is gone",
        "flags teddy up has lost --y=",
        "reply GET /b 200 has lost c",
    ]
