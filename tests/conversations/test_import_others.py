"""Open WebUI's export, Gemini's Takeout, and files that are neither."""

import gzip
import json
from datetime import timedelta

import pytest

from teddy.contracts.values import UNDATED
from teddy.conversations.formats.turns import NO_WORDS
from teddy.errors import TeddyError
from teddy.operations import field_book, importing
from teddy_cli import import_report
from tests.support.exports import (
    EARLIER,
    chatgpt_conversation,
    chatgpt_message,
    claude_conversation,
    claude_message,
    json_lines,
    read_content,
    read_path,
    teddy_message,
    write_zip,
)

LONG_PAST = EARLIER - timedelta(days=900)
REASONING = '<details type="reasoning" done="true">\n<summary>Thought</summary>\nHm.\n</details>\n'


def node(id, parent, role, content, **fields):
    at = int(LONG_PAST.timestamp())
    return {
        "id": id,
        "parentId": parent,
        "role": role,
        "content": content,
        "timestamp": at,
    } | fields


NODES = [
    node("a", None, "user", "Which fern?"),
    node("b", "a", "assistant", "Regenerated away."),
    node("c", "a", "assistant", f"{REASONING}A maidenhair."),
    node("d", "c", "user", "Water it?"),
    node("e", "d", "assistant", "", output=[{"type": "message", "content": [{"text": "Weekly."}]}]),
]
HISTORY = {"messages": {each["id"]: each for each in NODES}, "currentId": "e"}
SHOWING = [each for each in NODES if each["id"] != "b"]


def activity(title, html=None, header="Gemini Apps", minutes=0):
    at = (LONG_PAST + timedelta(minutes=minutes)).isoformat()
    answer = {"safeHtmlItem": [{"html": html}]} if html else {}
    return {"header": header, "title": title, "time": at, "products": [header], **answer}


@pytest.mark.parametrize(
    "chat",
    [
        {"id": "1", "chat": {"history": HISTORY, "messages": SHOWING}},
        {"history": HISTORY, "messages": SHOWING},
        {"chat": {"messages": SHOWING}},
    ],
)
def test_open_webui_gives_the_branch_that_was_showing_with_its_own_dates(tmp_path, chat):
    result = read_content(tmp_path, [chat])

    assert result.format == "open_webui"
    assert result.pairs == [("Which fern?", "A maidenhair."), ("Water it?", "Weekly.")]
    assert {message.at for message in result.messages} == {LONG_PAST}
    assert result.keys == read_content(tmp_path, [{"history": HISTORY}]).keys


def test_open_webui_skips_a_failed_reply_and_a_damaged_message_costs_only_its_turn(tmp_path):
    failed = node("x", "a", "assistant", "Half", done=False)
    damaged = node("y", "a", "assistant", 7)

    result = read_content(tmp_path, [{"messages": [NODES[0], failed, damaged, *NODES[3:]]}])

    assert result.pairs == [("Water it?", "Weekly.")]
    assert result.reasons == {"unfinished_reply": 1, "invalid_message": 1, "reply_lost": 1}


def test_takeout_gives_geminis_exchanges_as_text_and_no_other_products(tmp_path):
    gemini = [
        activity("Gave feedback: Good response", minutes=3),
        activity("Prompted Draw a heron", minutes=2),
        activity("Eingegebener Prompt: Und: warum?", "<p>Darum.</p>", "Gemini-Apps", 1),
        activity(
            "Prompted Salt &amp; pepper?", "<p>Salt &amp; <b>more</b>:</p><ul><li>one</li></ul>"
        ),
    ]
    files = {
        "Takeout/My Activity/Gemini Apps/MyActivity.json": json.dumps(gemini, indent=2),
        "Takeout/My Activity/Search/MyActivity.json": json.dumps([activity("x", header="Search")]),
    }

    result = read_path(write_zip(tmp_path / "takeout.zip", files))

    assert result.pairs == [
        ("Draw a heron", NO_WORDS),
        ("Und: warum?", "Darum."),
        ("Salt &amp; pepper?", "Salt & more:\none"),
    ]
    assert (result.format, result.reasons) == ("gemini", {"not_conversation": 1})
    assert result.messages[-1].at == LONG_PAST


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("manifest-1.json", b'{"data_files": [{"export_url": "x"}]}', "conversations-000.zip"),
        ("Takeout/Gemini Apps/MyActivity.html", b"<html><head>", "JSON chosen under"),
        ("result.json", b'{"messages": [{"type": "message", "date": "x"}]}', "a Telegram export"),
    ],
)
def test_a_file_that_is_not_understood_says_what_it_seems_to_be(tmp_path, name, content, advice):
    with pytest.raises(TeddyError, match=f"it seems to be .*{advice}"):
        read_content(tmp_path, content)
    with pytest.raises(TeddyError, match=f"{name} seems to be .*{advice}"):
        read_path(write_zip(tmp_path / "all.zip", {name: content}))


def test_an_archive_that_is_no_zip_is_named(tmp_path):
    with pytest.raises(TeddyError, match=r"\.tgz archive; unpack it"):
        read_content(tmp_path, gzip.compress(b"[]"))


def test_what_has_no_time_of_its_own_is_never_dated_now(tmp_path):
    untimed = [chatgpt_message(role, "Hi", create_time=None) for role in ("user", "assistant")]
    of_claude = [claude_message(who, who, created_at=None) for who in ("human", "assistant")]

    def times(conversation):
        return {message.at for message in read_content(tmp_path, [conversation]).messages}

    assert times(chatgpt_conversation(*untimed, update_time=LONG_PAST.timestamp())) == {LONG_PAST}
    assert times(chatgpt_conversation(*untimed)) == {UNDATED}
    assert times(claude_conversation(*of_claude)) == {UNDATED}


@pytest.mark.parametrize("role", ["assistant", "tool"])
def test_a_reply_that_is_only_a_picture_closes_its_question(tmp_path, role):
    picture = chatgpt_message(role, {"content_type": "image_asset_pointer"}, kind="multimodal_text")

    result = read_content(tmp_path, [chatgpt_conversation("A heron.", picture, "Why?", "So.")])

    assert result.pairs == [("A heron.", NO_WORDS), ("Why?", "So.")]


def test_a_writing_block_gives_its_words(tmp_path):
    text = 'Here:\n:::writing{variant="email" id="1"}\nDear Sam,\nthanks.\n:::\nMore?'
    reply = chatgpt_message("assistant", text, status="finished")

    result = read_content(tmp_path, [chatgpt_conversation("Write it.", reply)])

    assert result.pairs == [("Write it.", "Here:\nDear Sam,\nthanks.\nMore?")]


def test_a_key_of_the_bots_own_is_noticed_once_and_its_message_taken(tmp_path):
    lines = [teddy_message(role, role, mood="calm") for role in ("user", "assistant")]

    result = read_content(tmp_path, json_lines(*lines))

    assert result.pairs == [("user", "assistant")]
    assert [(each.reason, each.detail) for each in result.skipped] == [("unknown_key", "mood")]


@pytest.mark.parametrize(
    ("lead", "count", "kept"),
    [("Hiciste la petición ", 1, False), ("Fez o pedido ", 10, False), ("Fez o pedido ", 1, True)],
)
def test_geminis_lead_goes_only_if_it_is_certain_and_no_word_of_a_prompt_does(
    tmp_path, lead, count, kept
):
    prompts = ["A las 9:30 tengo dentista mañana", *(f"Algo {n}" for n in range(1, count))]
    records = [activity(lead + each, "<p>Vale.</p>", "Aplicaciones de Gemini") for each in prompts]

    result = read_content(tmp_path, json.dumps(records))

    assert [said for said, _ in result.pairs] == [lead * kept + each for each in prompts]


def test_a_gemini_record_with_no_title_says_so(tmp_path):
    record = {key: value for key, value in activity("", "<p>Hi.</p>").items() if key != "title"}
    assert read_content(tmp_path, json.dumps([record])).reasons == {"invalid_conversation": 1}


def test_claudes_memories_are_offered_to_the_field_book(world, tmp_path):
    said = claude_conversation(claude_message("human", "Hello"), claude_message("assistant", "Hi"))
    memories = [{"conversations_memory": "**Work context**\n\nKeeps bees in Otley."}]
    files = {"conversations.json": json.dumps([said]), "memories.json": json.dumps(memories)}
    report = importing.import_file(world.runtime, "default", write_zip(tmp_path / "a.zip", files))

    for agreed in (False, True):
        import_report.offer_notes(world.runtime, "default", report, agreed=agreed)
        entries = field_book.entries(world.runtime, "default").items
        assert [entry.text for entry in entries] == ["Keeps bees in Otley."] * agreed
