"""The situations on which the embedded writer is measured. No failure shows held-out text."""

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


def test_the_splits_have_the_same_kinds_and_no_subject_in_common():
    splits = [situations.load(split) for split in situations.SPLITS]
    kinds = [Counter(situation.kind for situation in split) for split in splits]
    subjects = [{situation.subject for situation in split} for split in splits]
    shared = len(subjects[0] & subjects[1])
    tuning, held_out = (kinds[situations.SPLITS.index(name)] for name in ("tuning", "held_out"))

    assert tuning.keys() == held_out.keys()
    assert tuning >= held_out
    assert held_out.total() == 120
    assert sum(held_out[kind] for kind in situations.WELCOME) == 60
    assert shared == 0


def test_a_welcome_message_names_the_event_on_a_welcome_day():
    exam = situations.parse(EXAM, "one", "plain")

    assert exam.welcomes("How was the Exam?", date(2026, 3, 15))
    assert not exam.welcomes("How was the exam?", date(2026, 3, 16))
    assert not exam.welcomes("How was the trip?", date(2026, 3, 15))


@pytest.mark.parametrize("part", ["Asia/Tokyo", "2026-03-17", "21:10", "A: Noted."])
def test_a_fault_names_the_situation_and_none_of_its_text(part):
    broken = EXAM.replace(part, "private")

    with pytest.raises(ValueError, match=r"^one: ") as fault:
        situations.parse(broken, "one", "plain")

    assert "private" not in "".join(traceback.format_exception(fault.value))
