"""The forms that a file comes in, its damage and its limits, whatever the format."""

import json
import os
from zipfile import ZIP_BZIP2, ZIP_STORED

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teddy.conversations.formats import members, read, records
from teddy.errors import TeddyError
from tests.support.exports import (
    NOW,
    chatgpt_conversation,
    claude_conversation,
    json_lines,
    openai_chat,
    read_content,
    read_path,
    teddy_message,
    write_zip,
)

PAIRS = [('café "[{', "a\\ \u2028😡"), ("u2", "a2")]
SAMPLES = {
    "teddy": [
        teddy_message(role, text)
        for pair in PAIRS
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ],
    "openai": [openai_chat(*pair) for pair in PAIRS],
    "chatgpt": [chatgpt_conversation(*pair, key=str(n)) for n, pair in enumerate(PAIRS)],
    "claude": [claude_conversation(*pair, key=str(n)) for n, pair in enumerate(PAIRS)],
}
FORMS = {
    "array": json.dumps,
    "pretty array": lambda values: json.dumps(values, indent=2, ensure_ascii=False),
    "pretty objects": lambda values: "\n".join(json.dumps(v, indent="\t") for v in values),
    "wrapped lines": lambda values: json_lines(*values).replace(', "', ',\n "'),
    "commas": lambda values: json_lines(*values).replace("\n", ",\n"),
    "crlf": lambda values: json_lines(*values).replace("\n", "\r\n"),
    "pretty crlf": lambda values: "".join(json.dumps(v, indent=1) for v in values).replace(
        "\n", "\r\n"
    ),
    "bom": lambda values: "\ufeff" + json_lines(*values),
    "bom array": lambda values: "\ufeff" + json.dumps(values),
    "blank lines": lambda values: "\n" + json_lines(*values).replace("\n", "\n \n"),
    "joined files": lambda values: json_lines(*values).replace("\n", "", 1),
    "no last newline": lambda values: json_lines(*values).rstrip(),
}
FIRST, SECOND = (json.dumps(each) for each in SAMPLES["chatgpt"])
EXPORT = {
    "export/conversations-001.json": f"[{SECOND}]",
    "export/conversations-000.json": f"[{FIRST}]",
    "export/user.json": '{"email": "owner@example.com"}',
    "export/shared_conversations.json": "[]",
    "export/chat.html": "<html>",
    "export/._conversations-000.json": "\0\5",
    "__MACOSX/export/conversations-000.json": "\0\5",
}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_form_gives_the_same_result(tmp_path, name, form):
    clean = read_content(tmp_path, json_lines(*SAMPLES[name]))
    assert (clean.format, clean.pairs, clean.skipped) == (name, PAIRS, [])
    assert read_content(tmp_path, FORMS[form](SAMPLES[name])) == clean


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(st.text('"\\[]{},é x', min_size=1).map("u".__add__), min_size=1), st.integers(8, 40)
)
def test_records_are_found_wherever_the_chunks_end(tmp_path_factory, texts, chunk):
    conversations = [claude_conversation(t[:99], "a", key=str(n)) for n, t in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "_CHUNK", chunk)
        result = read_content(tmp_path_factory.mktemp("chunks"), conversations)
    assert (result.pairs, result.skipped) == ([(text[:99], "a") for text in texts], [])


@pytest.mark.parametrize("write", [write_folder, write_zip])
def test_export_is_read_as_downloaded(tmp_path, write):
    result = read_path(write(tmp_path / "download", EXPORT))
    assert (result.format, result.pairs, result.skipped) == ("chatgpt", PAIRS, [])


def test_export_inside_the_privacy_portals_zip_is_read_packed_or_unpacked(tmp_path):
    (tmp_path / "portal").mkdir()
    inner = write_zip(tmp_path / "portal" / "Conversations_1-chatgpt-0001.zip", EXPORT)
    outer = write_zip(tmp_path / "outer.zip", {f"Activity/{inner.name}": inner.read_bytes()})
    assert read_path(outer).pairs == read_path(inner.parent).pairs == PAIRS


def test_files_that_were_passed_over_are_named(tmp_path):
    extra = {"export/conversations-002.json": "<html>", "chat.jsonl": json_lines(openai_chat("u"))}
    result = read_path(write_folder(tmp_path, EXPORT | extra))
    assert (result.pairs, result.reasons) == (PAIRS, {"unread_file": 2})
    assert {skipped.where for skipped in result.skipped} == set(extra)


def test_position_rises_from_zero_to_the_size(tmp_path):
    with read(write_zip(tmp_path / "export.zip", EXPORT), NOW) as reading:
        start = reading.position()
        positions = [reading.position() for _ in reading.records]
        assert start == 0 < positions[0] < positions[-1]
        assert reading.position() == reading.size == len(FIRST) + len(SECOND) + 4


@pytest.mark.parametrize(
    "content", [f"[{FIRST}, {SECOND[:-9]}", f"[{FIRST},", f"[{FIRST}", f"{FIRST}\n{SECOND[:-9]}"]
)
def test_cut_off_file_gives_what_was_whole_and_says_so(tmp_path, content):
    result = read_content(tmp_path, content)
    assert (result.pairs, result.reasons) == (PAIRS[:1], {"cut_off": 1})


def test_damage_within_a_zip_is_reported(tmp_path):
    lines = json_lines(*(openai_chat(f"u{n}", "a" * 500) for n in range(400)))
    path = write_zip(tmp_path / "chats.zip", {"chats.jsonl": lines}, ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"u399", b"x399"))
    result = read_path(path)
    assert result.pairs[0] == ("u0", "a" * 500)
    assert result.skipped[-1].detail == "the zip is damaged; download it again"


@pytest.mark.parametrize("layout", [b"[%b, %b, %b]", b"%b\n%b\n%b\n"], ids=["array", "lines"])
@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"title": oops}', "not_json"),
        (b'{"title": "caf\xe9"}', "not_utf8"),
        (b'{"title": %b}' % (b"9" * 5_000), "not_json"),
        (b'{"title": "%b"}' % (b"x" * 200_000), "too_large"),
    ],
    ids=["syntax", "bytes", "number", "size"],
)
def test_bad_record_costs_only_itself(tmp_path, monkeypatch, layout, bad, reason):
    monkeypatch.setattr(records, "MAX_RECORD_BYTES", 10_000)
    result = read_content(tmp_path, layout % (FIRST.encode(), bad, SECOND.encode()))
    assert (result.pairs, result.reasons) == (PAIRS, {reason: 1})
    assert result.skipped[0].where in ("line 2", "record 2")


def test_one_oversized_object_is_refused_without_reading_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_BYTES", 10_000)
    with pytest.raises(TeddyError, match=r"larger than the limit.*the rest was not read"):
        read_content(tmp_path, json.dumps({"all": SAMPLES["claude"] * 100}, indent=1))


@pytest.mark.parametrize(("depth", "reason"), [(100, "invalid_conversation"), (101, "too_deep")])
@pytest.mark.parametrize("layout", ["[{}, {}]", "{}\n{}\n"], ids=["array", "lines"])
def test_nesting_is_limited(tmp_path, layout, depth, reason):
    result = read_content(tmp_path, layout.format(FIRST, "[" * depth + "]" * depth))
    assert (result.pairs, result.reasons) == (PAIRS[:1], {reason: 1})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\ufeff \r\n", "the file is empty"),
        ("[]", "the file is empty"),
        ("name,text\n", "plain text or a table"),
        ('{"prompt": "x"}', "line 1 is in no known format"),
        (f"[{FIRST[:-9]}", "cut off"),
        (FIRST.encode("utf-16"), "save the file as UTF-8"),
        ("[" * 100_000, "limit of 100 levels"),
        ('{"a":' * 100_000, "limit of 100 levels"),
        (b"PK\x03\x04 and no more", "the zip is damaged or cut off"),
    ],
    ids=range(10),
)
def test_unreadable_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(TeddyError, match=cause) as refusal:
        read_content(tmp_path, content)
    assert "\n" not in str(refusal.value)


def test_path_without_conversations_is_refused_with_its_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    causes = {"gone": "No such file", "pipe": "neither a file nor a folder", ".": "holds no conv"}
    for name, cause in causes.items():
        with pytest.raises(TeddyError, match=cause):
            read_path(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_ENTRIES", 3, "limit of 3 files"),
        ("MAX_UNPACKED_BYTES", 1_000, "limit of 0 GiB"),
        ("_RATIO_APPLIES_FROM", 1_000, "limit of 200 times its size"),
    ],
)
def test_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, cause):
    path = write_zip(tmp_path / "export.zip", EXPORT | {"padding.json": " " * 1_000_000})
    monkeypatch.setattr(members, limit, value)
    with pytest.raises(TeddyError, match=cause):
        read_path(path)


def test_packing_that_cannot_be_read_in_bounded_steps_is_refused(tmp_path):
    with pytest.raises(TeddyError, match="unpack it and import the folder"):
        read_path(write_zip(tmp_path / "export.zip", EXPORT, ZIP_BZIP2))
