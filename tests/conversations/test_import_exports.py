"""ChatGPT's and Claude.ai's exports."""

import json
from datetime import timedelta

import pytest

from teddy.contracts.values import UNDATED
from tests.support.exports import (
    CLAUDE_ROOT,
    EARLIER,
    chatgpt_conversation,
    chatgpt_message,
    claude_conversation,
    claude_message,
    read_content,
)


@pytest.fixture(params=[chatgpt_conversation, claude_conversation])
def conversation(request):
    return request.param


def test_messages_keep_their_time_and_have_no_route(tmp_path, conversation):
    result = read_content(tmp_path, [conversation("u", "a"), conversation("u", "a", key="d")])
    assert result.pairs == [("u", "a"), ("u", "a")]
    assert len(result.keys) == 4
    assert {(message.at, message.route) for message in result.messages} == {(EARLIER, None)}


def test_later_export_adds_only_the_new_turn(tmp_path, conversation):
    before = read_content(tmp_path, [conversation("u1", "a1", "draft")])
    after = read_content(tmp_path, [conversation("u1", "a1", "edited", "a2")])
    assert before.reasons == {"unanswered": 1}
    assert [m.text for m in after.messages if (m.session, m.id) not in before.keys] == [
        "edited",
        "a2",
    ]


def test_damaged_reply_does_not_join_the_questions_around_it(tmp_path, conversation):
    result = read_content(tmp_path, [conversation("u1", 7, "u2", "a2"), None])
    assert result.pairs == [("u2", "a2")]
    assert result.reasons == {"invalid_message": 1, "reply_lost": 1, "invalid_conversation": 1}


def test_half_an_emoji_and_nul_become_replacement_marks(tmp_path, conversation):
    text = json.dumps([conversation("u1", "a1"), conversation("u2", "a2", key="d")])
    text = text.replace('"text": "a1"', r'"text": "a\ude00\u0000"')
    text = text.replace('["a1"]', r'["a\ude00\u0000"]')
    assert read_content(tmp_path, text).pairs == [("u1", "a\ufffd\ufffd"), ("u2", "a2")]


def regenerated(**fields):
    conversation = chatgpt_conversation("u", "first", **fields)
    later = (EARLIER + timedelta(minutes=1)).timestamp()
    second = chatgpt_message("assistant", "second", create_time=later)
    conversation["mapping"] = {"x": {"parent": "n1", "message": second}} | conversation["mapping"]
    return conversation


@pytest.mark.parametrize(
    ("current", "reply"), [("n2", "first"), ("x", "second"), (None, "second"), ("gone", "second")]
)
def test_chatgpt_follows_the_current_branch_or_else_the_newest(tmp_path, current, reply):
    result = read_content(tmp_path, [regenerated(current_node=current)])
    assert (result.format, result.pairs) == ("chatgpt", [("u", reply)])
    assert result.reasons == {"other_branch": 1}


HIDDEN = {"is_visually_hidden_from_conversation": True}
INTERRUPTED = {"finish_details": {"type": "interrupted"}}


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (chatgpt_message("system", "x"), "not_conversation"),
        (chatgpt_message("tool", "x"), "not_conversation"),
        (chatgpt_message("user", "x", kind="user_editable_context"), "not_conversation"),
        (chatgpt_message("user", "x", metadata=HIDDEN), "not_conversation"),
        (chatgpt_message("assistant", "x", kind="thoughts"), "not_conversation"),
        (chatgpt_message("assistant", "x", recipient="bio"), "not_conversation"),
        (chatgpt_message("assistant", "x", channel="commentary"), "not_conversation"),
        (chatgpt_message("assistant", "x", status="in_progress"), "unfinished_reply"),
        (chatgpt_message("assistant", "x", end_turn=False), "unfinished_reply"),
        (chatgpt_message("assistant", "x", metadata=INTERRUPTED), "unfinished_reply"),
        (chatgpt_message("assistant", ""), "no_text"),
        (chatgpt_message("usr", "x"), "invalid_message"),
    ],
)
def test_chatgpt_leaves_out_what_was_not_said(tmp_path, entry, reason):
    conversation = chatgpt_conversation("u", entry, chatgpt_message("assistant", "a"))
    result = read_content(tmp_path, [conversation])
    assert (result.pairs, result.reasons) == ([("u", "a")], {reason: 1})


def test_chatgpt_reads_voice_and_ignores_pictures(tmp_path):
    def spoken(role, text, **fields):
        parts = [{"asset_pointer": "x"}, {"content_type": "audio_transcription", "text": text}]
        return chatgpt_message(role, *parts, kind="multimodal_text", **fields)

    said = [spoken("user", "u"), spoken("assistant", "a", end_turn=False)]
    assert read_content(tmp_path, [chatgpt_conversation(*said)]).pairs == [("u", "a")]


def test_chatgpt_markup_is_removed_and_names_stay(tmp_path):
    reply = 'See \ue200entity\ue202["city","Oslo","Norway"]\ue201. \ue200cite\ue202turn0\ue201'
    assert read_content(tmp_path, [chatgpt_conversation("u", reply)]).pairs == [("u", "See Oslo.")]


def test_chatgpt_honours_do_not_remember(tmp_path):
    result = read_content(tmp_path, [chatgpt_conversation("u", "a", is_do_not_remember=True)])
    assert (result.messages, result.reasons) == ([], {"do_not_remember": 1})


@pytest.mark.parametrize(
    ("started", "at"),
    [(EARLIER.timestamp(), EARLIER), (None, UNDATED)],
    ids=["conversation has a time", "nothing has a time"],
)
def test_chatgpt_takes_nulls(tmp_path, started, at):
    nulls = {"create_time": None, "metadata": None, "status": None, "recipient": None}
    said = [chatgpt_message(role, "x", **nulls) for role in ("user", "assistant")]
    conversation = chatgpt_conversation(*said, create_time=started, is_do_not_remember=None)
    result = read_content(tmp_path, [chatgpt_conversation(mapping=None), conversation])
    assert [message.at for message in result.messages] == [at, at]
    assert result.reasons == {"no_text": 1}


@pytest.mark.parametrize("parent", ["gone", "n4"])
def test_chatgpt_broken_or_looping_chain_is_damage(tmp_path, parent):
    conversation = chatgpt_conversation("u1", "a1", "u2", "a2")
    conversation["mapping"]["n3"]["parent"] = parent
    result = read_content(tmp_path, [conversation])
    assert (result.pairs, result.reasons) == ([("u2", "a2")], {"invalid_message": 2})


def test_claude_prefers_text_blocks_and_never_takes_thoughts(tmp_path):
    thought, said = {"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "a"}
    conversation = claude_conversation(
        claude_message("human", "u", content=[]),
        claude_message("assistant", "hm", content=[thought]),
        claude_message("assistant", "hm a a", content=[thought, said, {"type": "tool_use"}, said]),
    )
    result = read_content(tmp_path, [conversation])
    assert (result.format, result.pairs) == ("claude", [("u", "a\n\na")])
    assert result.reasons == {"not_conversation": 1}


def test_claude_message_without_a_time_takes_the_one_before(tmp_path):
    conversation = claude_conversation("u", claude_message("assistant", "a", created_at=None))
    result = read_content(tmp_path, [claude_conversation(chat_messages=None), conversation])
    assert [message.at for message in result.messages] == [EARLIER, EARLIER]


@pytest.mark.parametrize(
    ("parents", "pairs"),
    [
        ([CLAUDE_ROOT, "u1", "a1", "u2"], [("u1", "a1"), ("u2", "a2")]),
        ([CLAUDE_ROOT, "u1", CLAUDE_ROOT, "u2"], [("u2", "a2")]),
        ([CLAUDE_ROOT, "u1", "gone", "u2"], [("u1", "a1"), ("u2", "a2")]),
        ([CLAUDE_ROOT] * 4, [("u1", "a1"), ("u2", "a2")]),
    ],
)
def test_claude_leaves_out_only_what_an_edit_replaced(tmp_path, parents, pairs):
    conversation = claude_conversation("u1", "a1", "u2", "a2")
    for message, parent in zip(conversation["chat_messages"], parents, strict=True):
        message["parent_message_uuid"] = parent
    assert read_content(tmp_path, [conversation]).pairs == pairs
