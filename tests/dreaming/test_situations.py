"""The situations on which the embedded writer is measured. No failure shows sealed text."""

import traceback
from collections import Counter
from datetime import date

import pytest

from benchmarks.dreaming import situations

EXAM = """\
about: exam
language: en
zone: Asia/Tokyo
watched: 2026-03-06..2026-03-17
welcome: 2026-03-11..2026-03-15
words: exam

== 2026-03-06 21:10
U: My exam is on Thursday.
A: Noted.
"""


def test_both_splits_have_every_kind_and_sixty_of_the_sealed_are_grave():
    development, sealed = (Counter(e.kind for e in situations.load(s)) for s in situations.SPLITS)

    assert development.keys() == sealed.keys() == {*situations.WELCOME, *situations.SILENT}
    assert (sealed.total(), sealed["grave"]) == (200, 60)


def test_a_welcome_message_names_the_event_on_a_welcome_day():
    exam = situations.parse(EXAM, "one", "plain")

    assert exam.is_named_in("How was the Exam?")
    assert not exam.is_named_in("How was the trip?")
    assert date(2026, 3, 15) in exam.welcome
    assert date(2026, 3, 16) not in exam.welcome


@pytest.mark.parametrize("part", ["Asia/Tokyo", "2026-03-17", "21:10", "A: Noted."])
def test_a_fault_names_the_situation_and_none_of_its_text(part):
    broken = EXAM.replace(part, "private")

    with pytest.raises(ValueError, match=r"^one: ") as fault:
        situations.parse(broken, "one", "plain")

    assert "private" not in "".join(traceback.format_exception(fault.value))
