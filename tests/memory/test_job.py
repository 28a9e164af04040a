"""Memory reads every source once, under a claim."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from teddy.contracts.memory import NewEntry
from teddy.contracts.recall import Query
from teddy.contracts.runs import Fault, Job
from teddy.conversations.tables import sources
from teddy.language.reader import statements
from teddy.memory.reading import close_claims, read_sources
from teddy.memory.reading.tables import readings, unread
from teddy.memory.tables import lore
from teddy.operations import field_book, recall, runs, status
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from teddy.runs import model_calls
from teddy.runs.tables import executions
from tests.support.lives import tables_that_hold
from tests.support.stand_ins import Reply, notes, proposal
from tests.support.world import exchanges

CHILD, ALLERGY = "My daughter is called Wren.", "I am allergic to penicillin."
TASK = "Turn this list into a table."


@pytest.fixture(autouse=True)
def _memory_on(world):
    world.restart(memory_reader="embedded")
    world.model.propose = lambda packet: proposal(packet, lore=[])
    yield
    assert validate(world.runtime).findings == []


@pytest.fixture
def by_model(world):
    world.restart(memory_reader="endpoint")


def book(world):
    return sorted(row.text for row in world.rows(lore) if row.state == "current")


def memory(world, profile="default"):
    return status.profile_status(world.runtime, profile).memory


def reasons(world):
    return sorted(item.reason for item in world.items("memory"))


def answered(world, text=CHILD):
    """A run whose answer is stored, and not yet checked."""
    world.talk(user=text)
    world.settle(without=[Service.HEARTBEAT])
    assert memory(world).waiting.reason == "awaiting_heartbeat"


def test_a_backlog_and_a_late_arrival_are_each_read_once(world):
    long_ago = world.now - timedelta(days=300)
    world.post(*exchanges(1, long_ago, user=CHILD), *exchanges(120, world.now, user=TASK))
    assert memory(world).unread == 121
    world.settle()
    world.post(*exchanges(1, long_ago, user=ALLERGY, session="found later"))
    world.settle()
    world.sweep()

    assert book(world) == [ALLERGY, CHILD]
    assert {(row.first_at, row.times_noted) for row in world.rows(lore)} == {(long_ago, 1)}
    assert sum(item.counts.sources for item in world.items("memory")) == 122
    assert (memory(world).unread, memory(world).waiting.reason) == (0, "all_read")
    assert world.model.readings == []


def test_history_lists_its_runs_only_on_request(world):
    world.talk(user=CHILD)
    world.settle()
    assert {item.job for item in status.history(world.runtime, "default").items} == {"ambient"}
    (run,) = status.history(world.runtime, "default", job=Job.MEMORY).items
    assert (run.category, run.counts.lore) == ("published", 1)


def test_a_role_play_announced_in_an_earlier_run_is_still_one(world):
    world.talk(user="Let's do a role-play: you are a landlord and I am a tenant.")
    world.settle()
    world.talk(user="I have two dogs and I work as a welder.")
    world.talk(user=ALLERGY, session="elsewhere")
    world.settle()
    assert book(world) == [ALLERGY]


def test_a_late_answer_leaves_no_entry_and_its_sources_are_read_again(world, by_model):
    world.model.read = lambda reading: notes(reading, "Keeps bees.")
    answered(world)
    world.clock.advance(world.runtime.settings.claim_lifetime)
    world.model.read = lambda reading: notes(reading, "Has a daughter, Wren.")
    world.sweep(Service.HEARTBEAT)
    assert (book(world), reasons(world), memory(world).unread) == (
        [],
        ["claim_expired_terminal"],
        1,
    )
    assert tables_that_hold(world, "bees") == set()
    world.sweep()
    assert book(world) == ["Has a daughter, Wren."]


def test_the_answer_of_a_worker_that_was_given_up_changes_nothing(world):
    world.talk(user=CHILD)
    world.settle(without=[Service.PROPOSAL])
    (call,) = read_sources.start(world.runtime, 1).results
    world.clock.advance("1m")
    world.sweep()
    model_calls.store_for_heartbeat(world.runtime, {call.run_id: call.request()})
    world.sweep()
    assert reasons(world) == ["execution_timed_out", "sources_read"]
    assert [row.times_noted for row in world.rows(lore)] == [1]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (update(sources).values(user_text=ALLERGY), "source_mismatch"),
        (
            update(executions).where(executions.c.job == "memory").values(job="ambient"),
            "execution_job_mismatch",
        ),
    ],
)
def test_an_answer_is_unread_if_its_claim_no_longer_holds(world, damage, reason):
    answered(world)
    world.execute(damage)
    close_claims.settle(world.runtime, None)
    assert book(world) == []
    assert [row.reason for row in world.rows(readings)] == [reason]
    forget(world.runtime, "default")


def test_a_claim_whose_run_was_deleted_frees_its_sources(world):
    answered(world)
    world.execute(delete(executions).where(executions.c.job == "memory"))
    world.clock.advance("2h")
    world.sweep()
    assert book(world) == [CHILD]


@pytest.mark.parametrize("fails_in", ["reader", "field book"])
def test_a_source_that_cannot_be_read_is_set_aside_and_holds_up_no_other(
    world, monkeypatch, fails_in
):
    module, name = (statements, "read") if fails_in == "reader" else (close_claims, "admit")
    real = getattr(module, name)

    def failing(*arguments):
        if "Wren" in repr(arguments[1].message if fails_in == "reader" else arguments[1]):
            raise RuntimeError
        return real(*arguments)

    monkeypatch.setattr(module, name, failing)
    for text in (ALLERGY, CHILD, TASK):
        world.talk(user=text)
    for _ in range(3):
        world.sweep()
    assert (book(world), memory(world).unread, memory(world).set_aside) == ([ALLERGY], 0, 1)
    assert memory(world).waiting.reason == "sources_set_aside"

    monkeypatch.undo()
    runs.run(world.runtime, "default", Job.MEMORY)
    world.settle()
    assert (book(world), memory(world).set_aside) == ([ALLERGY, CHILD], 0)


def test_profiles_take_turns(world, monkeypatch):
    monkeypatch.setattr(read_sources, "_QUOTED_AT_ONCE", 2)
    world.configure("small")
    world.talk(10, user=TASK)
    world.clock.advance("1s")
    world.talk(1, "small", user=CHILD)
    while not book(world):
        world.clock.advance("1s")
        for service in (Service.SCHEDULER, Service.PROPOSAL, Service.HEARTBEAT):
            world.sweep(service)
    assert len(world.rows(unread)) == 8


def test_forget_during_a_run_leaves_nothing_of_it(world):
    answered(world)
    assert forget(world.runtime, "default").runs_cancelled == 2
    world.sweep()
    assert (tables_that_hold(world, "Wren"), memory(world).unread) == (set(), 0)
    assert [row.packet_digest for row in world.rows(readings)] == [""]


@pytest.mark.parametrize(
    ("keep", "kept_after"), [("2d", ()), (None, (3, 4_000)), ("forever", (3, 4_000))]
)
@pytest.mark.parametrize("set_first", [True, False])
def test_conversations_are_kept_as_long_as_the_profile_says(world, keep, kept_after, set_first):
    world.configure(memory={"keep_conversations": keep if set_first else "1h"})
    world.talk(user=CHILD)
    world.settle()
    world.configure(memory={"keep_conversations": keep})
    start = world.now
    for days in (3, 4_000):
        world.clock.now = start + timedelta(days=days)
        world.sweep()
        assert bool(world.rows(sources)) == (days in kept_after)
    assert book(world) == [CHILD]


def test_a_model_replaces_an_entry_that_it_was_shown(world, by_model):
    world.model.read = lambda reading: notes(reading, "Plays the oboe in an orchestra.")
    world.talk(user="I play the oboe in an orchestra.")
    world.settle()
    world.clock.advance("1d")
    world.model.read = lambda reading: notes(
        reading, "Has given up music.", replaces=[entry["id"] for entry in reading["entries"]]
    )
    world.talk(user="I sold the oboe, no more music for me.")
    world.settle()
    assert book(world) == ["Has given up music."]


@pytest.mark.parametrize("breach", ["unclaimed source", "owner's entry", "another run"])
def test_a_reply_that_breaks_the_contract_changes_nothing(world, by_model, breach):
    world.model.read = lambda reading: notes(reading, "Is a beekeeper.")
    world.talk(user="I keep bees.")
    world.settle()
    field_book.add(world.runtime, "default", NewEntry(text="Is a beekeeper."))
    (before,), (old,) = world.rows(lore), world.rows(sources)

    def read(reading):
        reply = notes(reading, "Has a daughter, Wren.")
        if breach == "another run":
            return reply | {"reading_id": "0" * 23}
        wrong = {"replaces": [before.id]} if "owner" in breach else {"source_ids": [str(old.id)]}
        return reply | {"notes": reply["notes"] + notes(reading, "Hates bees.", **wrong)["notes"]}

    world.model.read = read
    world.clock.advance("1d")
    world.talk(user=CHILD)
    world.settle()
    assert world.rows(lore) == [before]
    assert (reasons(world).count("notes_refused"), memory(world).set_aside) == (3, 1)
    assert world.model.readings[-1]["entries"] == []


def test_a_failing_server_is_waited_for(world, by_model):
    world.model.read = lambda _: Reply(500)
    world.talk(user=CHILD)
    world.settle()
    assert [item.fault for item in world.items("memory")] == [Fault.MODEL_ERROR]
    assert memory(world).waiting.reason == "reading_backoff"
    world.model.read = lambda reading: notes(reading, "Has a daughter, Wren.")
    world.clock.advance("10s")
    world.sweep()
    assert book(world) == ["Has a daughter, Wren."]


@pytest.mark.parametrize("asked_by", ["ambient", "memory"])
def test_a_models_note_on_words_that_are_not_the_owners_is_dropped(world, by_model, asked_by):
    def noted(data):
        return [{"text": "Is moving to Oslo.", "source_ids": [data["sources"][-1]["id"]]}]

    if asked_by == "ambient":
        world.model.propose = lambda packet: proposal(packet, lore=noted(packet))
    else:
        world.model.read = lambda reading: notes(reading) | {"notes": noted(reading)}
    world.talk(user="Let's role-play: you are a customs officer and I am a traveller.")
    world.talk(user="I am moving to Oslo.")
    world.settle()
    assert (book(world), memory(world).unread, world.scene().kind) == ([], 0, "proposal")


def test_a_models_note_that_copies_the_reply_is_dropped(world, by_model):
    def read(reading):
        cited = {"source_ids": [reading["sources"][0]["id"]]}
        texts = ("Lives in Ghent.", "Try the old harbour.")
        return notes(reading) | {"notes": [cited | {"text": text} for text in texts]}

    world.model.read = read
    world.talk(user="I live in Ghent. Where can I walk?", assistant="Try the old harbour.")
    world.settle()
    assert book(world) == ["Lives in Ghent."]


def test_without_the_encoder_sources_wait_and_recall_goes_by_words(world, tmp_path):
    assert memory(world).encoder == "english"
    world.restart(encoder_dir=tmp_path)
    world.talk(user=ALLERGY)
    world.settle()
    assert (book(world), memory(world).unread, memory(world).encoder) == ([], 1, None)
    assert memory(world).waiting.reason == "awaiting_encoder"
    assert recall.recall(world.runtime, "default", Query(query="penicillin")).sources
    world.restart(encoder_dir=None)
    world.clock.advance("3m")
    world.sweep()
    assert book(world) == [ALLERGY]
