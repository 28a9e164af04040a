"""`teddy import`, as a process."""

import json
import signal
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.exports import (
    NOW,
    chatgpt_conversation,
    chatgpt_message,
    claude_conversation,
    json_lines,
    teddy_message,
    write_zip,
)
from tests.support.hermes_store import HermesStore
from tests.support.servers import eventually


def sources(teddy):
    address = f"file:{teddy.home}/teddy.db?mode=ro"
    with closing(sqlite3.connect(address, uri=True, timeout=60)) as database:
        return database.execute("SELECT user_text, assistant_text FROM sources").fetchall()


def imported(teddy, *arguments):
    return json.loads(teddy.teddy("import", *arguments, "--json").stdout)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_an_interrupted_import_keeps_what_it_read_and_a_second_adds_the_rest(
    embedded, tmp_path, how
):
    pairs = [(f"question {number}", f"answer {number}") for number in range(6_000)]
    export = [claude_conversation(*pair, key=pair[0]) for pair in pairs]
    file = write_zip(tmp_path / "export.zip", {"conversations.json": json.dumps(export)})
    process = embedded.start("teddy", "import", file)
    eventually(lambda: sources(embedded), 120, "the first part", sqlite3.OperationalError)

    process.send_signal(how)

    assert process.wait(60) == (130 if how == signal.SIGINT else -how)
    assert ("import again for the rest" in embedded.logs) == (how == signal.SIGINT)
    assert "Traceback" not in embedded.logs
    kept = len(sources(embedded))
    assert imported(embedded, file, "--no-wait")["sources_added"] == len(pairs) - kept > 0
    assert sorted(sources(embedded)) == sorted(pairs)


def test_it_says_what_it_skipped_and_why_without_quoting_it(embedded, tmp_path):
    too_early = chatgpt_message("assistant", "secret", create_time=NOW.timestamp() + 86_400)
    export = [
        chatgpt_conversation("secret", too_early, "kept", "also kept", "secret", key="a"),
        chatgpt_conversation("secret", "secret", key="b", is_do_not_remember=True),
        chatgpt_conversation("secret", "secret", key="c"),
    ]
    (tmp_path / "export").mkdir()
    (tmp_path / "export" / "conversations-000.json").write_text(json.dumps(export)[:-40])

    done = embedded.teddy("import", tmp_path / "export")

    assert sources(embedded) == [("kept", "also kept")]
    assert "Added 1 source " in done.stdout
    assert "Left out 1, do_not_remember" in done.stdout
    assert "Skipped 1, cut_off; the first at conversations-000.json, record 3" in done.stderr
    assert "secret" not in done.stdout + done.stderr
    again = imported(embedded, tmp_path / "export")
    reasons = ["future_dated", "reply_lost", "unanswered", "do_not_remember", "cut_off"]
    assert (again["sources_added"], again["skipped"]) == (0, dict.fromkeys(reasons, 1))


def test_a_question_whose_reply_was_skipped_joins_none_of_a_later_import(embedded, tmp_path):
    tomorrow = (NOW + timedelta(days=1)).isoformat()
    file = tmp_path / "messages.jsonl"
    file.write_text(
        json_lines(teddy_message("user", "u1"), teddy_message("assistant", "a1", at=tomorrow))
    )
    assert embedded.teddy("import", file, check=False).returncode == 1

    file.write_text(json_lines(teddy_message("user", "u2"), teddy_message("assistant", "a2")))
    embedded.teddy("import", file)

    assert sources(embedded) == [("u2", "a2")]


def test_of_a_hermes_store_with_two_chats_it_asks_which_is_the_owners(embedded, tmp_path):
    with HermesStore(tmp_path / "hermes") as hermes:
        hermes.session("telegram:123").talk("mine")
        hermes.session("telegram:456").talk("a guest's")

    refused = embedded.teddy("import", hermes.home, check=False)
    reports = [
        imported(embedded, path, "--chat", "telegram:123") for path in (hermes.home, hermes.file)
    ]

    assert refused.returncode == 1
    assert "(telegram:456, telegram:123)" in refused.stderr
    assert [report["sources_added"] for report in reports] == [1, 0]
    assert sources(embedded) == [("mine", "About mine")]
