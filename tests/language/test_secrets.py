import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.secrets.cases import load
from teddy.language import secrets
from teddy.language.text import parts

PIECES = [
    "password",
    "pin",
    "key",
    "seed",
    "login",
    "密码",
    " is ",
    " as my ",
    "a1",
    "4471",
    "İ",
    "ß",
]


def test_the_development_set_is_masked_and_its_look_alikes_are_not():
    told, alike = (load("development", kind) for kind in ("secrets", "look_alikes"))
    assert sum(case.is_right for case in told) >= 0.97 * len(told)
    assert sum(not case.is_right for case in alike) <= 0.01 * len(alike)


def test_masking_twice_is_masking_once():
    masked = [secrets.mask(case.text) for case in load("development", "secrets")]
    assert [text for text in masked if secrets.mask(text) != text] == []


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (
            "My bank password is Heron!42. I keep bees.",
            "My bank password is [secret]. I keep bees.",
        ),
        ("pin 4471, and again: 4471", "pin [secret], and again: [secret]"),
        ("postgres://app:s3cr3tpw@db/app", "postgres://app:[secret]@db/app"),
    ],
)
def test_only_the_secret_goes(text, masked):
    assert secrets.mask(text) == masked


@pytest.mark.parametrize(
    ("text", "is_off"),
    [
        ("Don't remember this, off the record: I am leaving.", True),
        ("off the record im interviewing elsewhere", True),
        ("I had a relapse. Please keep this off the record.", True),
        ("dont save this but i failed the exam", True),
        ("Merk dir das bitte nicht: ich kündige.", True),
        ("No guardes esto: debo dinero.", True),
        ("I don't remember this film at all.", False),
        ("dont remember that place, where was it", False),
        ("Don't remember that. When did I say it?", False),
        ("What does off the record mean for a journalist?", False),
        ("The minister spoke off the record.", False),
        ("Don't save this file until the tests pass.", False),
        ("Off the Record is my favourite album.", False),
    ],
)
def test_only_a_request_to_the_agent_is_off_the_record(text, is_off):
    assert secrets.is_off_the_record(text) is is_off


@given(st.lists(st.sampled_from([*PIECES, *" \n=:\"'([{.,-@/?&"])).map("".join))
def test_any_text_is_masked_without_an_error(text):
    assert secrets.masked_answer(secrets.mask(text))[0].strip() or not text.strip()


@given(st.text("ab .\n。", max_size=200), st.integers(2, 40))
def test_parts_cover_a_text_and_none_is_too_long(text, length):
    pieces = [text[start:end] for start, end in parts(text, length)]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= length


@pytest.mark.parametrize("piece", ["我忘记密码了", "KEY---", "password="])
def test_the_longest_message_is_masked_although_it_is_one_word_full_of_names(piece):
    """A pattern that ran on to the end from each name would take minutes."""
    text = piece * (99_000 // len(piece)) + "\n\nMy PIN is 4471."
    assert secrets.mask(text).endswith(f"My PIN is {secrets.MASK}.")
