from teddy.contracts.memory import NewEntry
from teddy.operations import field_book
from tests.support.pace import one_database
from tests.web.test_agenda_pages import EXAM, HERE, on_the_agenda


@one_database
def test_two_taps_drop_one_event_which_is_named_and_can_be_brought_back(world, visit):
    field_book.add(world.runtime, "default", NewEntry(text="My viva is in 9 days"))
    at = visit(f"{HERE}/agenda")
    at.fill("A coming event", EXAM)
    at.go("Add the event")
    at.sees("Added, in 5 days")

    box = at.page.get_by_role("button", name="Drop").first.bounding_box()
    at.page.clock.install(time=0)
    at.page.clock.pause_at(3600)
    with at.page.expect_navigation():
        at.page.mouse.click(box["x"] + 5, box["y"] + 5)
    at.page.clock.run_for(300)
    at.page.mouse.click(box["x"] + 5, box["y"] + 5)

    at.sees(f"Teddy will not bring up {EXAM}")
    assert on_the_agenda(world) == ["My viva is in 9 days"]
    at.page.clock.run_for(800)
    at.go("Undo")
    assert len(on_the_agenda(world)) == 2
