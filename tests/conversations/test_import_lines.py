"""The two JSON Lines formats: Teddy's own messages and OpenAI chat."""

import json

import pytest

from teddy.conversations.formats import teddy_messages
from tests.support.exports import (
    EARLIER,
    NOW,
    json_lines,
    openai_chat,
    read_content,
    teddy_message,
)

U1, A1 = teddy_message("user", "u1"), teddy_message("assistant", "a1")
U2, A2 = teddy_message("user", "u2"), teddy_message("assistant", "a2")


def test_teddy_message_keeps_every_field(tmp_path):
    line = teddy_message("delivery", "hello", id=7, route="telegram:1", position=3)
    result = read_content(tmp_path, json_lines(line))
    assert result.format == "teddy"
    assert [m.model_dump() for m in result.messages] == [line | {"id": "7", "at": EARLIER}]


def test_request_body_reads_like_its_messages(tmp_path):
    assert read_content(tmp_path, json.dumps({"messages": [U1, A1]})).pairs == [("u1", "a1")]


def test_waiting_user_message_is_kept_for_a_later_reply(tmp_path):
    result = read_content(tmp_path, json_lines(U1, A1, U2))
    assert [message.text for message in result.messages] == ["u1", "a1", "u2"]


@pytest.mark.parametrize("reply", ['{"id": "a1", "sess', A1 | {"at": "noon"}, "null"])
def test_lost_reply_does_not_join_the_questions_around_it(tmp_path, reply):
    result = read_content(tmp_path, json_lines(U1, reply, U2, A2))
    assert result.pairs == [("u2", "a2")]
    assert [skipped.where for skipped in result.skipped] == ["line 2", "line 2"]
    assert result.reasons["reply_lost"] == 1


def test_lost_reply_and_question_do_not_pair_what_is_left(tmp_path):
    lines = json_lines(U1, A1 | {"at": "noon"}, U2 | {"at": "noon"}, A2)
    assert read_content(tmp_path, lines).pairs == []


def test_junk_between_question_and_reply_costs_nothing_else(tmp_path):
    result = read_content(tmp_path, json_lines(U1, "junk", A1))
    assert (result.pairs, result.reasons) == ([("u1", "a1")], {"not_json": 1})


def test_damage_in_one_session_leaves_another_alone(tmp_path):
    bad = teddy_message("assistant", "x", session="other", at="noon")
    assert read_content(tmp_path, json_lines(U1, bad, U2, A2)).pairs == [("u1 + u2", "a2")]


def test_messages_released_for_lack_of_room_keep_their_order(tmp_path, monkeypatch):
    monkeypatch.setattr(teddy_messages, "_MAX_HELD_BYTES", 2_000)
    lines = json_lines(U1, U2, teddy_message("user", "u3"), A2)
    assert read_content(tmp_path, lines).pairs == [("u1 + u2 + u3", "a2")]


def test_detail_names_the_field_and_holds_no_text(tmp_path):
    line = teddy_message("user", "secret", at="2020-01-01T10:00") | {"my secret plan": 1}
    (skipped,) = read_content(tmp_path, json_lines(line)).skipped
    assert skipped.detail.startswith("at: Input should have timezone info")
    assert "secret" not in skipped.detail


def test_openai_keeps_only_what_was_said(tmp_path):
    entries = [
        {"role": "system", "content": "rules"},
        {"role": "user", "content": [{"type": "text", "text": "look"}, {"type": "image_url"}]},
        {"role": "assistant", "content": "checking", "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": {"answer": 42}},
        {"role": "assistant", "content": None},
        {"role": "assistant", "content": "<think>hm</think>\na cat"},
        {"role": "user", "content": "thanks"},
    ]
    result = read_content(tmp_path, json_lines({"messages": entries}))
    assert (result.format, result.pairs) == ("openai", [("look", "a cat")])
    assert result.reasons == {"not_conversation": 3, "no_text": 1, "unanswered": 1}
    assert not any(skipped.reason.is_damage for skipped in result.skipped)
    assert {(message.at, message.route) for message in result.messages} == {(NOW, None)}


def test_openai_damage_is_counted_and_pairs_nothing_wrongly(tmp_path):
    result = read_content(tmp_path, json_lines(openai_chat("u1", 5, "u2", "a2"), {"prompt": "x"}))
    assert result.pairs == [("u2", "a2")]
    assert result.reasons == {"invalid_message": 1, "reply_lost": 1, "invalid_conversation": 1}
    assert all(skipped.reason.is_damage for skipped in result.skipped)


ALIKE = [openai_chat("hi", "hello", "u", "a1"), openai_chat("hi", "hello", "u", "a2")]


def test_conversations_that_open_alike_count_in_full(tmp_path):
    result = read_content(tmp_path, json_lines(*ALIKE))
    assert result.pairs == [("hi", "hello"), ("u", "a1"), ("hi", "hello"), ("u", "a2")]
    assert len(result.keys) == 8


def test_keys_outlast_reordering_and_appending(tmp_path):
    before = read_content(tmp_path, json_lines(*ALIKE)).keys
    grown = openai_chat("hi", "hello", "u", "a1", "more", "gladly")
    after = read_content(tmp_path, json_lines(openai_chat("new", "one"), ALIKE[1], grown))
    added = [m.text for m in after.messages if (m.session, m.id) not in before]
    assert added == ["new", "one", "more", "gladly"]


def test_exchange_repeated_within_a_conversation_counts_again(tmp_path):
    assert len(read_content(tmp_path, json_lines(openai_chat("go", "ok", "go", "ok"))).keys) == 4


def test_log_that_repeats_the_history_gives_each_exchange_once(tmp_path):
    texts = ["u1", "a1", "u2", "a2", "u3", "a3"]
    result = read_content(tmp_path, json_lines(*(openai_chat(*texts[:n]) for n in (2, 4, 6, 6))))
    assert result.pairs == [("u1", "a1"), ("u2", "a2"), ("u3", "a3")]
    assert result.reasons == {"repeated": 12}


def test_keys_outlast_a_change_of_unicode_form(tmp_path):
    composed = read_content(tmp_path, json_lines(openai_chat("caf\u00e9", "a"))).keys
    assert read_content(tmp_path, json_lines(openai_chat("cafe\u0301", "a"))).keys == composed


@pytest.mark.parametrize("records", [[U1, A1], [openai_chat("u1", "a1")]])
def test_role_may_have_capitals_and_spaces(tmp_path, records):
    lines = json_lines(*records).replace('"user"', '"User "')
    assert read_content(tmp_path, lines).pairs == [("u1", "a1")]


def test_a_record_of_countless_values_is_skipped_unparsed_but_commas_in_text_are_none(tmp_path):
    countless, wordy = {"messages": [{}] * 800_000}, U2 | {"text": "a," * 800_000}
    result = read_content(tmp_path, json_lines(U1, A1, countless, wordy, A2))
    assert (len(result.messages), result.reasons) == (4, {"too_large": 1})
