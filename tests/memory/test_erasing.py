"""Dismissing, deleting and exporting, with the real reader."""

import io
import subprocess
import zipfile
from datetime import timedelta

import pytest

from teddy.contracts.memory import EntryChanges, Listed, NewEntry
from teddy.contracts.recall import Query, Turn
from teddy.contracts.values import Mark
from teddy.conversations.tables import sources
from teddy.memory.reading import queue
from teddy.operations import agenda, context, erasing, exporting, field_book, importing, recall
from teddy.operations.validation import validate
from teddy.queues import Service
from tests.support.lives import NO_LIMITS, live_a_little, tables_that_hold
from tests.support.stand_ins import proposal
from tests.support.web import client, issue
from tests.support.world import exchanges, message

HERE = "/v1/profiles/default"


@pytest.fixture(autouse=True)
def _memory_on(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    yield
    assert validate(world.runtime).findings == []


def say(world, text, days_ago=0, session="chat"):
    """Gives the id of the exchange."""
    at = world.now - timedelta(days=days_ago)
    world.post(*exchanges(1, at, user=text, assistant="I see.", session=session))
    world.settle()
    world.clock.advance("10m")
    return str(world.rows(sources)[-1].id)


def book(world, listed=Listed.CURRENT, profile="default"):
    found = field_book.entries(world.runtime, profile, listed=listed).items
    return {entry.text: entry for entry in found}


def change(world, entry, **changes):
    return field_book.change(world.runtime, "default", entry.id, EntryChanges(**changes))


def recalled(world, query):
    return recall.recall(world.runtime, "default", Query(query=query))


def read_again(world, profile_id=1):
    with world.db.write() as tx:
        marks = [Mark(row.completed_at, row.id) for row in world.rows(sources)]
        queue.add(tx, profile_id, marks, world.now)
    world.sweep()


def export(world, tmp_path):
    exporting.export(world.runtime, "default", file := tmp_path / "export.zip", replace=True)
    return file


def test_a_dismissed_entry_keeps_its_conversation_stays_away_and_can_be_restored(world):
    say(world, said := "I am allergic to penicillin.")
    entry = change(world, book(world)[said], state="dismissed")
    read_again(world)
    found = recalled(world, "penicillin")
    told = context.for_turn(world.runtime, "default", Turn(message="Can I take penicillin?"))
    assert (book(world), found.lore, [each.user for each in found.sources]) == ({}, [], [said])
    assert "penicillin" not in (told.context or "")
    assert list(book(world, Listed.DISMISSED)) == [said]
    change(world, entry, state="current")
    assert book(world)[said].id == entry.id


@pytest.mark.parametrize("remove", ["dismiss", "delete"])
@pytest.mark.parametrize(
    ("gone", "later"),
    [
        ("I have allergies.", "I'm allergic to peanuts."),
        ("I have a dog.", "My dog has epilepsy."),
        ("I own a tortoise.", "I own a tortoise."),
    ],
)
def test_what_is_said_afterwards_is_noted(world, remove, gone, later):
    say(world, gone)
    if remove == "dismiss":
        change(world, book(world)[gone], state="dismissed")
    else:
        erasing.entry(world.runtime, "default", book(world)[gone].id)
    world.clock.advance("1m")
    source_id = say(world, later)
    assert list(book(world)) == [later]
    assert source_id in [each.id for each in recalled(world, later).sources]


def test_an_entry_takes_all_its_exchanges_and_no_other_entry(world):
    say(world, "I am allergic to penicillin. I live in Ghent.", 3)
    say(world, "I am allergic to penicillin.", 2)
    say(world, "What is a capacitor?")
    entry = book(world)["I am allergic to penicillin."]
    preview = erasing.entry(world.runtime, "default", entry.id, dry_run=True)
    assert (preview.entries, preview.source_count, len(world.rows(sources))) == ([entry], 2, 3)
    assert client(world).delete(f"{HERE}/lore/{entry.id}").status_code == 204
    assert tables_that_hold(world, "penicillin") == set()
    assert (list(book(world)), len(world.rows(sources))) == (["I live in Ghent."], 1)


def test_an_exchange_takes_the_entries_that_rest_on_it_alone(world):
    say(world, "I work as a nurse.", 3)
    erased = say(
        world, "I work as a nurse at Oakfield. I am allergic to bees. I own a tortoise.", 2
    )
    change(world, book(world)["I am allergic to bees."], text="I am very allergic to bees.")
    own = field_book.add(world.runtime, "default", NewEntry(text="I own a tortoise."))
    reply = client(world).delete(f"{HERE}/sources/{erased}").json()
    assert [each["text"] for each in reply["entries"]] == ["I am very allergic to bees."]
    assert set(book(world)) == {"I work as a nurse.", own.text}
    assert tables_that_hold(world, "Oakfield") == tables_that_hold(world, "bees") == set()


def test_a_whole_conversation_goes_with_its_open_question_and_no_other(world):
    first = say(world, "I am allergic to bees.")
    say(world, "Do bees sleep?")
    say(world, "I live in Ghent.", session="other")
    world.post(message("user", "And do bees dream?", world.now))
    api = client(world)
    assert api.delete(f"{HERE}/sources/{first}?whole=true&dry_run=true").json()["source_count"] == 2
    assert [each["user"] for each in api.get(f"{HERE}/sources/{first}").json()["after"]] == [
        "Do bees sleep?"
    ]
    api.delete(f"{HERE}/sources/{first}?whole=true").raise_for_status()
    assert (tables_that_hold(world, "bees"), list(book(world))) == (set(), ["I live in Ghent."])
    assert api.get(f"{HERE}/sources/{first}").status_code == 404


def test_each_route_needs_its_scopes_and_reaches_only_its_profile(world):
    source = f"/sources/{say(world, 'I am allergic to bees.')}"
    world.configure("other")
    for method, path, scopes in [
        ("GET", source, ["lore", "control"]),
        ("DELETE", source, ["recall", "lore"]),
        ("DELETE", source, ["control", "lore"]),
        ("GET", "/export", ["lore", "control"]),
        ("GET", "/export", ["recall", "control"]),
    ]:
        reply = client(world, issue(world, *scopes).token).request(method, HERE + path)
        assert reply.status_code == 403
    for method in ("GET", "DELETE"):
        assert client(world).request(method, f"/v1/profiles/other{source}").status_code == 404


def test_nothing_that_a_job_made_of_an_erased_conversation_is_left(world):
    del world.model.propose
    live_a_little(world)
    assert tables_that_hold(world, "radio") >= {"batches", "outputs", "journal", "handoffs", "lore"}
    assert agenda.items(world.runtime, "default").items
    erasing.source(world.runtime, "default", str(world.rows(sources)[0].id), whole=True)
    assert tables_that_hold(world, "radio") == set()
    assert agenda.items(world.runtime, "default").items == []


def test_open_claims_and_a_waiting_message_do_not_bring_it_back(world):
    del world.model.propose
    world.enable_dreaming(**NO_LIMITS)
    world.talk(user="I collect radio valves.")
    world.dream(without=[Service.DELIVERY, Service.HEARTBEAT])
    erasing.source(world.runtime, "default", str(world.rows(sources)[0].id))
    world.sweep()
    assert (tables_that_hold(world, "radio"), world.receiver.letters) == (set(), [])
    world.talk(user="The tomatoes are ripe.")
    world.sweep()
    assert world.scene().state == "fresh"


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_the_words_leave_the_files_of_the_database(world):
    def stored():  # Closing a file would drop this process's locks on it, so another one reads.
        return subprocess.check_output(["cat", *world.db.file.parent.glob("test.db*")])

    say(world, "I am allergic to penicillin.")
    world.sweep()
    assert b"penicillin" in stored()
    erasing.entry(world.runtime, "default", book(world).popitem()[1].id)
    assert b"penicillin" not in stored()


def test_no_import_brings_back_what_was_deleted_or_doubles_what_was_not(world, tmp_path):
    erased = say(world, "I am allergic to penicillin.", 3)
    say(world, "I live in Ghent.", 2)
    own = field_book.add(world.runtime, "default", NewEntry(text="I owe Sam a valve."))
    field_book.add(world.runtime, "default", NewEntry(text="I am allergic to bees."))
    file = export(world, tmp_path)
    erasing.source(world.runtime, "default", erased)
    erasing.entry(world.runtime, "default", own.id)
    world.clock.advance("100d")
    world.sweep()
    report = importing.import_path(world.runtime, "default", file)
    world.sweep()
    assert (report.taken.sources_added, report.entries_added) == (0, 0)
    assert set(book(world, Listed.ALL)) == {"I live in Ghent.", "I am allergic to bees."}
    assert tables_that_hold(world, "penicillin") == set()


def test_an_export_gives_an_empty_profile_the_same_conversations_and_entries(world, tmp_path):
    say(world, "I work as a nurse. I am allergic to bees.", 9)
    say(world, "I own a tortoise. My wifi password is plum-otter-9", 5, session="other")
    say(world, "I live in Ghent.\nMy exam is in 30 days.", 4)
    change(world, book(world)["I am allergic to bees."], text="I am very allergic to bees.")
    change(world, book(world)["I own a tortoise."], state="dismissed")
    change(world, book(world)["I live in Ghent."], pinned=True)
    field_book.add(world.runtime, "default", NewEntry(text="Mum's birthday is on 3 May"))

    world.configure("new")
    (file := tmp_path / "got.zip").write_bytes(client(world).get(f"{HERE}/export").content)
    for _ in range(2):
        importing.import_path(world.runtime, "new", file)
        world.sweep()

    def shown(name):
        fields = {"state", "by", "pinned", "on", "until", "yearly", "first_at", "last_at"}
        archive = zipfile.ZipFile(
            io.BytesIO(client(world).get(f"/v1/profiles/{name}/export").content)
        )
        lines = archive.read("conversations.jsonl").decode().splitlines()
        return (
            [line.partition(",")[2] for line in lines],
            {t: e.model_dump(include=fields) for t, e in book(world, Listed.ALL, name).items()},
            sorted(archive.read("field-book.md").decode().splitlines()),
        )

    assert len(shown("default")[1]) == 6
    assert shown("new") == shown("default")


def test_an_export_with_no_conversation_still_gives_its_entries(world, tmp_path):
    field_book.add(world.runtime, "default", NewEntry(text="I keep \x1b[2Jbees\u202e."))
    world.configure("new")
    report = importing.import_path(world.runtime, "new", file := export(world, tmp_path))
    assert (report.entries_added, report.exit_status) == (1, 0)
    markdown = zipfile.ZipFile(file).read("field-book.md").decode()
    assert ("bees" in markdown, "\x1b" in markdown, "\u202e" in markdown) == (True, False, False)


def test_a_correction_is_dated_from_when_it_was_said_and_can_be_undone(world):
    say(world, "My driving test is on Fri.", days_ago=1_000)
    (before,) = book(world).values()
    corrected = change(world, before, text="My driving test is on Friday.")
    assert (corrected.on, corrected.corrected_from) == (before.on, before.text)
    assert before.on < world.now.date() - timedelta(days=990)
    change(world, corrected, text="My theory test is on Monday.")
    assert change(world, corrected, undo=True).text == corrected.text
    assert client(world).patch(f"{HERE}/lore/{before.id}", json={"undo": True}).status_code == 409

    say(world, "I live in Ghent.")
    quoted = book(world)["I live in Ghent."]
    assert change(world, change(world, quoted, text="I live in Gent."), undo=True) == quoted


def test_an_exchange_gives_at_most_fifty_entries_and_a_run_files_a_bounded_number(world):
    for exchange in range(3):
        names = (f"Z{chr(97 + exchange)}{a}{b}ton" for a in "bcdfghjklm" for b in "aeiouybcdf")
        world.talk(user=" ".join(f"I work at {name}." for name in names))
    world.sweep()
    assert len(book(world, Listed.ALL)) == 150
    assert [run.counts.lore for run in world.items("memory") if run.counts.lore] == [50] * 3


def expired_export(world, tmp_path):
    file = export(world, tmp_path)
    world.configure(memory={"keep_conversations": "30d"})
    world.clock.advance("31d")
    world.sweep()
    world.configure(memory={"keep_conversations": "forever"})
    return file


def take(world, file, profile="default"):
    importing.import_path(world.runtime, profile, file)
    world.sweep()


def test_an_entry_deleted_after_its_exchange_expired_does_not_return(world, tmp_path):
    say(world, said := "I am allergic to penicillin.")
    file = expired_export(world, tmp_path)
    erasing.entry(world.runtime, "default", book(world)[said].id)
    take(world, file)
    assert tables_that_hold(world, "penicillin") == set()


def test_an_exchange_that_was_brought_back_takes_its_entry_with_it(world, tmp_path):
    say(world, "I am allergic to penicillin.")
    take(world, expired_export(world, tmp_path))
    erasing.source(world.runtime, "default", str(world.rows(sources)[0].id))
    assert tables_that_hold(world, "penicillin") == set()


def test_an_export_does_not_bring_back_an_erased_wording_of_a_pinned_entry(world, tmp_path):
    say(world, "I have a dog.", 2)
    named = say(world, said := "I have a dog named Zorba.", 1)
    change(world, book(world)[said], pinned=True)
    file = export(world, tmp_path)
    erasing.source(world.runtime, "default", named)
    take(world, file)
    assert (set(book(world)), tables_that_hold(world, "Zorba")) == ({"I have a dog."}, set())


def test_a_correction_stays_while_another_exchange_bears_its_entry(world):
    say(world, said := "I live in Leeds.", 2)
    again = say(world, said, 1)
    change(world, book(world)[said], text="I live in Headingley, Leeds.")
    erasing.source(world.runtime, "default", again)
    assert set(book(world)) == {"I live in Headingley, Leeds."}


def test_an_export_keeps_an_entry_superseded_whose_replacement_was_erased(world, tmp_path):
    say(world, "I live in Leeds.", 2)
    erasing.source(world.runtime, "default", say(world, "I live in York.", 1))
    world.configure("new")
    take(world, export(world, tmp_path), "new")
    assert [each.state for each in book(world, Listed.ALL, "new").values()] == ["superseded"]
