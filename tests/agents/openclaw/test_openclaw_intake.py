"""Following an OpenClaw store, in which everybody's direct chats share a session."""

import pytest

from teddy.conversations.tables import sources
from teddy.errors import TeddyError
from teddy.integrations.openclaw import conversations
from teddy.operations import status
from teddy.queues import Service
from teddy_cli import import_report
from tests.support.openclaw_store import CHAT, GROUP, GUEST


def exchanges(world):
    world.sweep(Service.INTAKE)
    return [(row.user_text, row.assistant_text) for row in world.rows(sources)]


def asked(world):
    return [question for question, _ in exchanges(world)]


def test_only_the_owners_own_turns_become_sources(world, claw):
    long = "The fern has green fronds. " * 60
    claw.talk("Mine.")
    claw.talk("A guest's.", sender=GUEST)
    claw.talk("In a group.", chat=GROUP, session=f"agent:main:telegram:group:{GROUP}")
    claw.talk("In a group that shares the session.", chat=GROUP)
    claw.talk("A heartbeat.", provenance={"kind": "internal_system"})
    claw.talk("A subagent's.", session="agent:main:subagent:1")
    claw.talk("A program's.", client="backend")
    claw.talk("In the web chat.", client="webchat")
    claw.add(type="reset")
    claw.talk(long)
    claw.answer("A subagent's report.")

    assert asked(world) == asked(world) == ["Mine.", "In the web chat.", long.strip()]


@pytest.mark.parametrize("looking", [False, True])
def test_the_answer_is_the_models_own_and_to_the_owner_alone(world, claw, looking):
    steps = [
        lambda: claw.ask("One."),
        lambda: claw.answer("Let me look.", stop="toolUse"),
        lambda: claw.answer("A message that was sent meanwhile.", provider="openclaw"),
        lambda: claw.answer("[[reply_to_current]] First.\nMEDIA:/a/file"),
        lambda: claw.ask("A guest's, which fails.", GUEST),
        lambda: claw.answer("", stop="error"),
        lambda: claw.ask("Two."),
        lambda: claw.answer("Second."),
        lambda: claw.ask("Three."),
        lambda: claw.ask("A guest's, in the same run.", GUEST),
        lambda: claw.answer("To both of you."),
    ]
    for step in steps:
        step()
        if looking:
            world.sweep(Service.INTAKE)

    assert exchanges(world) == [("One.", "First."), ("Two.", "Second.")]


def test_a_rewritten_or_forked_session_adds_nothing_and_loses_nothing(world, claw, monkeypatch):
    monkeypatch.setattr(conversations, "PART_EVENTS", 3)
    for text in ("One.", "Two.", "Three."):
        claw.talk(text)
    assert len(asked(world)) == 3

    claw.db.executescript("""
        DELETE FROM transcript_events WHERE seq > 3;
        INSERT INTO session_windows VALUES ('fork', 'agent:main:fork', 0);
        INSERT INTO transcript_events SELECT 'fork', seq, event_json, NULL FROM transcript_events;
    """)
    claw.talk("Instead.")

    assert asked(world) == ["One.", "Two.", "Three.", "Instead."]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("UPDATE transcript_events SET event_json = '{}'", "events have no `type`"),
        ("ALTER TABLE transcript_events DROP event_zstd", "transcript_events.event_zstd"),
    ],
)
def test_an_unknown_layout_is_named_and_not_read(world, claw, change, named):
    claw.talk("Mine.")
    claw.db.execute(change)

    with pytest.raises(TeddyError, match=f"does not know .*{named}"):
        import_report.import_path(world.runtime, "default", claw.file)
    assert asked(world) == []
    waiting = status.profile_status(world.runtime, "default").feeds["openclaw"].waiting
    assert waiting.reason == "store_unknown_layout"


def test_an_older_releases_transcripts_are_named(world, tmp_path):
    (sessions := tmp_path / "old/agents/main/sessions").mkdir(parents=True)
    (sessions / "a.jsonl").write_text("{}")
    (tmp_path / "old/openclaw.json").write_text("{}")

    with pytest.raises(TeddyError, match="JSONL transcripts"):
        import_report.import_path(world.runtime, "default", tmp_path / "old")


def test_an_import_and_the_feed_take_a_turn_once_and_damage_costs_only_itself(world, claw):
    claw.talk("One.")
    claw.db.execute("INSERT INTO transcript_events VALUES ('agent:main:main', 2, NULL, x'00')")
    claw.answer("To an event that cannot be read.")
    claw.talk("Two.")

    report = import_report.import_path(world.runtime, "default", claw.file, [CHAT])

    assert (report.format, report.skipped["invalid_message"]) == ("openclaw", 1)
    assert asked(world) == ["One.", "Two."]
