"""Dreaming's contract with the model."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from teddy.dreaming.rules.draft_checks import Refusal, Shown, judge_answer
from teddy.dreaming.rules.silent_runs import bookable

NOW = datetime.now(UTC)
VALID = {"run_id": "run", "decision": "send", "message": "How did it go?", "source_ids": ["1"]}
SILENT = {"decision": "silent", "message": ""}


def read(answer=None, **changes):
    draft = judge_answer(answer or json.dumps(VALID | changes), Shown("run", ["1", "2"]), NOW)
    if isinstance(draft, Refusal):
        return None
    return draft.model_copy(update={"revisit_at": bookable(draft, NOW, had_news=True)})


def in_days(days):
    return (NOW + timedelta(days=days)).isoformat()


@pytest.mark.parametrize(
    "message",
    [
        "Wie lief das Gespräch?",
        "面接はどうでしたか？",
        "🤞",
        "That sounds hard :(",
        "That sounds hard :-(",
        "Was the silent retreat any good?",
        "I think social media: a topic for Friday.",
        "Two lines.\nBoth whole.",
        "x" * 599 + ".",
    ],
)
def test_an_ordinary_message_is_taken_trimmed(message):
    assert read(message=f" {message}\n").message == message


@pytest.mark.parametrize(
    "message",
    [
        *("", " \n", "\u200b", "..."),
        *("x" * 600 + ".", "x" * 600, "I hoped that,", "About the radio —", "面接は、"),
        *("[SILENT]", "Nothing to add. [silent]", "NO_REPLY", "No reply.", "Silent."),
        *("All is well. HEARTBEAT_OK", "<think>Should I?</think> Hello!", "Hm.</think> Hello!"),
        *("Look! MEDIA:/home/me/secret.png", "media: ~/notes.txt", "[[audio_as_voice]] Hello!"),
        *("Hello!<|im_end|>", "Hello\x1b[2J!"),
    ],
)
def test_a_message_that_is_empty_cut_off_or_not_for_the_owner_is_invalid(message):
    assert read(message=message) is None


@pytest.mark.parametrize(
    "changes",
    [
        {"run_id": "another"},
        {"decision": "maybe"},
        {"decision": "silent"},
        {"source_ids": []},
        {"source_ids": ["3"]},
        {"source_ids": [1]},
        {"message": None},
        {"mood": "good"},
    ],
    ids=str,
)
def test_a_draft_that_breaks_the_contract_is_invalid(changes):
    assert read(**changes) is None


def test_a_follow_up_may_go_with_a_message_or_with_silence():
    assert read(revisit_at=in_days(30)).revisit_at == NOW + timedelta(days=30)
    assert read(**SILENT, revisit_at=in_days(56)).revisit_at == NOW + timedelta(days=56)


@pytest.mark.parametrize(
    "changes",
    [
        {"revisit_at": in_days(-1)},
        {"revisit_at": in_days(400)},
        {"revisit_at": "whenever"},
        {"revisit_at": "0001-01-01T00:00:00+14:00"},
        {"revisit_at": "9999-12-31T23:59:59-12:00"},
    ],
)
def test_a_follow_up_that_cannot_be_booked_is_left_out_and_the_rest_stands(changes):
    assert read(**changes) == read(**changes | {"revisit_at": None}) is not None


def test_packaging_is_forgiven_and_content_is_not_repaired():
    answer = json.dumps(VALID)
    assert read(f"<think>Hm.</think>\n```json\n{answer}\n```") == read(answer) is not None
    assert read(answer[:-1]) is None
    assert read(f"Here you are: {answer}") is None
