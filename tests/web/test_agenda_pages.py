"""The agenda, the journal, channels and the fleet, in the words that a person sees."""

import pytest

from teddy.contracts.memory import NewEntry
from teddy.contracts.receipts import Decision
from teddy.operations import agenda, control, field_book, runs, status
from teddy.queues import Service
from tests.support import outreach
from tests.support.servers import free_port
from tests.support.stand_ins import HANG_UP, Reply
from tests.support.web import browser, issue, words

HERE = "/profiles/default"
EXAM = "My driving test is in 5 days"


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def on_the_agenda(world):
    return [item.text for item in agenda.items(world.runtime, "default").items]


def test_adding_a_dropped_event_again_brings_it_back(world):
    entry = field_book.add(world.runtime, "default", NewEntry(text=EXAM))
    agenda.drop(world.runtime, "default", f"e{entry.id}")

    browser(world).post(f"{HERE}/agenda/events", data={"text": EXAM})

    assert on_the_agenda(world) == [EXAM]


def test_a_rehearsed_message_is_in_the_journal_and_says_so(world):
    world.restart(memory_reader="embedded")
    world.enable_dreaming(writer="embedded", rehearse=True)
    field_book.add(world.runtime, "default", NewEntry(text=EXAM))
    pages = browser(world)
    for _ in range(2):
        pages.post(f"{HERE}/start", data={"form": "rehearsal"})

    seen = words(pages.get(f"{HERE}/journal"))
    assert (seen.count("Rehearsed"), seen.count("your driving test")) == (1, 1)
    assert "It only rehearses, so nothing will be sent." in words(pages.get(HERE))


@pytest.mark.parametrize(
    ("reply", "cause"), [(None, "could not be reached"), (429, "answered 429"), (403, "or 403")]
)
def test_a_failing_webhook_shows_its_cause_at_once_and_links_to_the_channel(world, reply, cause):
    closed = {} if reply else {"url": f"http://127.0.0.1:{free_port()}/"}
    world.receiver.respond = lambda _: Reply(reply)
    outreach.with_news(world, channel=world.receiver.channel | closed)
    run_id = runs.test_channel(world.runtime, "default")
    world.sweep(Service.DELIVERY, Service.STATUS)

    for path in (HERE, f"{HERE}/runs/{run_id}", "/fleet"):
        page = browser(world).get(path)
        assert cause in words(page)
        assert ("The next try is today 13:00:15" in words(page)) == (reply != 403)
        assert f'href="{HERE}/settings#channel"' in page.text


def test_the_fleet_counts_what_awaits_a_decision_and_an_arrival_as_sent(world):
    world.receiver.respond = lambda _: HANG_UP
    for name in ("default", "anna"):
        outreach.with_news(world, name)
        run_id = world.dream(name).run_id
    assert "To decide 2, the oldest for 60" in words(browser(world).get("/fleet"))

    control.resolve(world.runtime, "anna", Decision.ASSUME_SENT)

    assert world.item(run_id).category == "sent"


def test_a_pause_of_all_lasts_until_further_notice_west_of_greenwich_too(world):
    world.enable_dreaming(timezone="America/New_York")
    control.pause(world.runtime, None)
    pages = browser(world)
    pages.cookies.set("teddy_zone", "America/New_York")

    assert "until further notice" in words(pages.get("/fleet"))


def test_a_slot_in_quiet_hours_is_no_chance_to_write(world):
    world.enable_dreaming(schedule="0 9,23 * * *")
    assert status.profile_status(world.runtime, "default").dreaming.next_slot.hour == 9


def test_with_a_channel_and_no_chat_model_the_owner_is_shown_the_step_that_is_left(world):
    world.restart(model_url=None)
    world.enable_dreaming()
    pages = browser(world)

    assert "One step is left" in words(pages.get(f"{HERE}/start"))
    assert "writer is the chat model, and none is set" in words(pages.get("/fleet"))


def test_a_token_that_may_only_read_the_field_book_adds_no_event(world):
    pages = browser(world, issue(world, "lore").token)
    assert "Add the event" not in words(pages.get(f"{HERE}/agenda"))
    assert pages.post(f"{HERE}/agenda/events", data={"text": EXAM}).status_code == 403
    assert on_the_agenda(world) == []


def test_a_test_message_takes_the_place_of_one_that_could_not_leave(world):
    closed = world.receiver.channel | {"url": f"http://127.0.0.1:{free_port()}/"}
    world.enable_dreaming(channel=closed)
    world.talk()
    runs.test_channel(world.runtime, "default")
    world.settle()

    world.enable_dreaming()
    run_id = runs.test_channel(world.runtime, "default")
    world.settle()

    assert [letter["run_id"] for letter in world.receiver.letters] == [run_id]


def test_a_silent_rehearsal_gives_the_writers_reason(world):
    world.restart(memory_reader="embedded")
    world.enable_dreaming(writer="embedded")
    field_book.add(world.runtime, "default", NewEntry(text="The funeral is in 5 days"))
    seen = words(browser(world).post(f"{HERE}/start", data={"form": "rehearsal"}))
    assert "Teddy would keep silent. “The funeral is in 5 days”" in seen
